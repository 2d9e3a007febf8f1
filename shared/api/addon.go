package api

// AddOnKind names an add-on.
type AddOnKind string

// The add-ons.
const (
	AddOnDNS    AddOnKind = "dns"
	AddOnWAF    AddOnKind = "waf"
	AddOnShield AddOnKind = "shield"
)

// AddOnKinds lists every add-on.
func AddOnKinds() []AddOnKind { return []AddOnKind{AddOnDNS, AddOnWAF, AddOnShield} }

// Tag is the key of the tag that declares the add-on.
func (k AddOnKind) Tag() string {
	return map[AddOnKind]string{AddOnDNS: TagDNSName, AddOnWAF: TagWebACL, AddOnShield: TagShield}[k]
}

// AddOnState is how far an add-on has come.
type AddOnState string

// The states of an add-on.
const (
	AddOnPending AddOnState = "pending"
	// AddOnActive is, for a name, an alias that all of the zone's name servers have.
	AddOnActive AddOnState = "active"
	// AddOnLeaving is in place, although no tag declares it any more.
	AddOnLeaving AddOnState = "leaving"
)

// AddOn is one name in one hosted zone, a web ACL, or a Shield protection.
type AddOn struct {
	Kind AddOnKind `json:"kind"`
	// Value is the name, the web ACL's ARN, or true.
	Value        string     `json:"value"`
	HostedZoneID string     `json:"hostedZoneId,omitempty"`
	State        AddOnState `json:"state"`
	// Message says what it waits for.
	Message string `json:"message,omitempty"`
}
