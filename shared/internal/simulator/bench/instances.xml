<DescribeInstancesResponse xmlns="http://ec2.amazonaws.com/doc/2016-11-15/">
<reservationSet>{{range .Reservations}}<item>
  <reservationId>r-0123456789abcdef0</reservationId><ownerId>{{.OwnerId}}</ownerId><groupSet></groupSet>
  <instancesSet>{{range .Instances}}<item>
    <instanceId>{{.InstanceId}}</instanceId><imageId>ami-0123456789abcdef0</imageId><instanceState><code>16</code><name>{{.State.Name}}</name></instanceState>
    <privateDnsName>ip-10-0-0-10.ec2.internal</privateDnsName><dnsName></dnsName><reason></reason><keyName>production</keyName><amiLaunchIndex>0</amiLaunchIndex><productCodes></productCodes>
    <instanceType>{{.InstanceType}}</instanceType><launchTime>{{.LaunchTime.Format "2006-01-02T15:04:05.000Z"}}</launchTime>
    <placement><availabilityZone>{{.Placement.AvailabilityZone}}</availabilityZone><groupName></groupName><tenancy>default</tenancy></placement><monitoring><state>disabled</state></monitoring>
    <subnetId>subnet-0123456789abcdef0</subnetId><vpcId>{{.VpcId}}</vpcId><privateIpAddress>{{.PrivateIpAddress}}</privateIpAddress><sourceDestCheck>true</sourceDestCheck>
    <groupSet><item><groupId>sg-0123456789abcdef0</groupId><groupName>production-web-nodes</groupName></item><item><groupId>sg-0123456789abcdef1</groupId><groupName>production-monitoring</groupName></item></groupSet>
    <architecture>arm64</architecture><rootDeviceType>ebs</rootDeviceType><rootDeviceName>/dev/xvda</rootDeviceName><virtualizationType>hvm</virtualizationType><hypervisor>xen</hypervisor>
    <blockDeviceMapping>
      <item><deviceName>/dev/xvda</deviceName><ebs><volumeId>vol-0123456789abcdef0</volumeId><status>attached</status><attachTime>2026-01-01T00:00:00.000Z</attachTime><deleteOnTermination>true</deleteOnTermination></ebs></item>
      <item><deviceName>/dev/xvdb</deviceName><ebs><volumeId>vol-0123456789abcdef1</volumeId><status>attached</status><attachTime>2026-01-01T00:00:00.000Z</attachTime><deleteOnTermination>true</deleteOnTermination></ebs></item>
    </blockDeviceMapping>
    <clientToken>01234567-89ab-cdef-0123-456789abcdef</clientToken><ebsOptimized>true</ebsOptimized><enaSupport>true</enaSupport>
    <tagSet>
      {{range .Tags}}<item><key>{{html .Key}}</key><value>{{html .Value}}</value></item>{{end}}
      <item><key>Name</key><value>production-web-{{.InstanceId}}</value></item>
      <item><key>environment</key><value>production</value></item>
      <item><key>team</key><value>platform</value></item>
      <item><key>cost-center</key><value>4711</value></item>
      <item><key>aws:ec2launchtemplate:id</key><value>lt-0123456789abcdef0</value></item>
      <item><key>aws:ec2launchtemplate:version</key><value>12</value></item>
      <item><key>aws:ec2:fleet-id</key><value>fleet-01234567-89ab-cdef-0123-456789abcdef</value></item>
    </tagSet>
    <networkInterfaceSet><item>
      <networkInterfaceId>eni-0123456789abcdef0</networkInterfaceId><subnetId>subnet-0123456789abcdef0</subnetId><vpcId>{{.VpcId}}</vpcId>
      <description></description><ownerId>123456789012</ownerId><status>in-use</status><macAddress>02:00:00:00:00:01</macAddress><interfaceType>interface</interfaceType>
      <privateIpAddress>{{.PrivateIpAddress}}</privateIpAddress><privateDnsName>ip-10-0-0-10.ec2.internal</privateDnsName><sourceDestCheck>true</sourceDestCheck>
      <groupSet><item><groupId>sg-0123456789abcdef0</groupId><groupName>production-web-nodes</groupName></item><item><groupId>sg-0123456789abcdef1</groupId><groupName>production-monitoring</groupName></item></groupSet>
      <attachment><attachmentId>eni-attach-0123456789abcdef0</attachmentId><deviceIndex>0</deviceIndex><status>attached</status><attachTime>2026-01-01T00:00:00.000Z</attachTime><deleteOnTermination>true</deleteOnTermination><networkCardIndex>0</networkCardIndex></attachment>
      <privateIpAddressesSet><item><privateIpAddress>{{.PrivateIpAddress}}</privateIpAddress><privateDnsName>ip-10-0-0-10.ec2.internal</privateDnsName><primary>true</primary></item></privateIpAddressesSet>
      <ipv6AddressesSet></ipv6AddressesSet><operator><managed>false</managed></operator>
    </item></networkInterfaceSet>
    <iamInstanceProfile><arn>arn:aws:iam::123456789012:instance-profile/production-web</arn><id>AIPAEXAMPLEEXAMPLE000</id></iamInstanceProfile>
    <cpuOptions><coreCount>2</coreCount><threadsPerCore>1</threadsPerCore></cpuOptions><hibernationOptions><configured>false</configured></hibernationOptions><enclaveOptions><enabled>false</enabled></enclaveOptions>
    <capacityReservationSpecification><capacityReservationPreference>open</capacityReservationPreference></capacityReservationSpecification>
    <metadataOptions><state>applied</state><httpTokens>required</httpTokens><httpPutResponseHopLimit>2</httpPutResponseHopLimit><httpEndpoint>enabled</httpEndpoint><httpProtocolIpv6>disabled</httpProtocolIpv6><instanceMetadataTags>disabled</instanceMetadataTags></metadataOptions>
    <maintenanceOptions><autoRecovery>default</autoRecovery></maintenanceOptions><bootMode>uefi</bootMode><currentInstanceBootMode>uefi</currentInstanceBootMode><operator><managed>false</managed></operator>
    <platformDetails>Linux/UNIX</platformDetails><usageOperation>RunInstances</usageOperation><usageOperationUpdateTime>2026-01-01T00:00:00.000Z</usageOperationUpdateTime>
    <privateDnsNameOptions><hostnameType>ip-name</hostnameType><enableResourceNameDnsARecord>false</enableResourceNameDnsARecord><enableResourceNameDnsAAAARecord>false</enableResourceNameDnsAAAARecord></privateDnsNameOptions>
  </item>{{end}}</instancesSet>
</item>{{end}}</reservationSet>
{{with .NextToken}}<nextToken>{{.}}</nextToken>{{end}}
</DescribeInstancesResponse>
