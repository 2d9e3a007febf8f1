package tags

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
)

// listenerAttribute is a listener attribute that AWS documents.
type listenerAttribute struct {
	protocols []string
	read      reader
}

var (
	anyHTTP        = []string{protoHTTP, protoHTTPS}
	requestHeader  = listenerAttribute{[]string{protoHTTPS}, asTyped}
	responseHeader = listenerAttribute{anyHTTP, readUnknownAttribute}
)

var listenerAttributes = map[string]listenerAttribute{
	"tcp.idle_timeout.seconds": {[]string{protoTCP, protoTCPUDP}, span{least: 60, most: 6000, seconds: true}.read},

	"routing.http.response.server.enabled":                      {anyHTTP, boolean},
	"routing.http.response.access_control_max_age.header_value": {anyHTTP, span{most: 86400, seconds: true}.read},

	"routing.http.response.access_control_allow_credentials.header_value": responseHeader,
	"routing.http.response.access_control_allow_headers.header_value":     responseHeader,
	"routing.http.response.access_control_allow_methods.header_value":     responseHeader,
	"routing.http.response.access_control_allow_origin.header_value":      responseHeader,
	"routing.http.response.access_control_expose_headers.header_value":    responseHeader,
	"routing.http.response.content_security_policy.header_value":          responseHeader,
	"routing.http.response.strict_transport_security.header_value":        responseHeader,
	"routing.http.response.x_content_type_options.header_value":           responseHeader,
	"routing.http.response.x_frame_options.header_value":                  responseHeader,

	"routing.http.request.x_amzn_mtls_clientcert.header_name":               requestHeader,
	"routing.http.request.x_amzn_mtls_clientcert_issuer.header_name":        requestHeader,
	"routing.http.request.x_amzn_mtls_clientcert_leaf.header_name":          requestHeader,
	"routing.http.request.x_amzn_mtls_clientcert_serial_number.header_name": requestHeader,
	"routing.http.request.x_amzn_mtls_clientcert_subject.header_name":       requestHeader,
	"routing.http.request.x_amzn_mtls_clientcert_validity.header_name":      requestHeader,
	"routing.http.request.x_amzn_tls_cipher_suite.header_name":              requestHeader,
	"routing.http.request.x_amzn_tls_version.header_name":                   requestHeader,
}

var listenerAttributeNames = slices.Sorted(maps.Keys(listenerAttributes))

// readListenerAttributes checks the attributes that it knows, and passes on a name that resembles none of them.
func readListenerAttributes(s *settings, kind api.Kind, protocol string) map[string]string {
	var values map[string]string
	for _, key := range s.keysOf(listenerAttributePrefix) {
		name := strings.TrimPrefix(key, listenerAttributePrefix)
		read, err := listenerAttributeReader(name, kind, protocol)
		if err != nil {
			s.fail(s.typed[key][0].tag, err)
		} else if value := s.word(key, "", read); value != "" {
			values = lo.Assign(values, map[string]string{name: value})
		}
	}
	return values
}

func listenerAttributeReader(name string, kind api.Kind, protocol string) (reader, error) {
	known, isKnown := listenerAttributes[name]
	switch {
	case isKnown && slices.Contains(known.protocols, protocol):
		return known.read, nil
	case isKnown:
		return nil, fmt.Errorf("%s is only for %s listeners, and this %s load balancer's is %s; remove it",
			listenerAttributePrefix+name, strings.Join(known.protocols, " and "), kind, protocol)
	case lo.HasKey(attributes, name):
		return nil, fmt.Errorf("%q is an attribute of a target group; did you mean %s?", name, attributePrefix+name)
	}
	if nearest := nearestAttribute(name, listenerAttributeNames); nearest != "" {
		return nil, fmt.Errorf("%q is not a listener attribute; did you mean %s?", name, nearest)
	}
	return readUnknownAttribute, nil
}
