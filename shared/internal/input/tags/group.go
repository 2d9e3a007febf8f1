package tags

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const (
	maxGroupName = 12
	replaceHold  = "hold"
	replaceAuto  = "auto"
)

var groupName = regexp.MustCompile(`^[a-z]([a-z0-9-]*[a-z0-9])?$`)

func readGroupName(text string) (model.GroupID, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	if len(name) > maxGroupName || !groupName.MatchString(name) {
		return "", fmt.Errorf("%q is not valid; accepted: 1 to %d letters, digits and inner hyphens, starting with a letter", text, maxGroupName)
	}
	return model.GroupID(name), nil
}

func (lb balancer) readNamedGroup(s *settings, id model.GroupID) model.Group {
	if !s.has(keyTargetPort) {
		s.failMissing("%s is missing, and a named group has no listener to take it from; add %[1]s=PORT", keyTargetPort)
	}
	f := families[lb.kind]
	return lb.readGroup(s, id, 0, s.word(keyTargetProtocol, f.plain, oneOf(f.protocols...)))
}

func (lb balancer) readOwnGroup(s *settings, l model.Listener) model.Group {
	protocols := targetProtocols[l.Protocol]
	protocol := s.word(keyTargetProtocol, protocols[0], func(text string) (string, error) {
		protocol, err := oneOf(protocols...)(text)
		if err != nil {
			err = fmt.Errorf("with protocol=%s, %w", l.Protocol, err)
		}
		return protocol, err
	})
	g := lb.readGroup(s, model.ListenerGroupID(l.Port), l.Port, protocol)
	if needsHTTPS(g.Shape) && l.Protocol != protoHTTPS {
		s.failAt(keyProtocolVersion, "%s=%s needs an HTTPS listener; add certificate=ARN, or use %s", keyProtocolVersion, g.Shape.ProtocolVersion, versionHTTP1)
	}
	return g
}

func needsHTTPS(shape model.Shape) bool {
	return shape.ProtocolVersion == versionHTTP2 || shape.ProtocolVersion == versionGRPC
}

func (lb balancer) readGroup(s *settings, id model.GroupID, defaultPort int32, protocol string) model.Group {
	g := model.Group{ID: id, Members: readMembers(s, lb.members, defaultPort), Shape: readShape(s, lb.kind, protocol)}
	g.Health = readHealth(s, lb.kind, g.Shape)
	g.Attributes = readAttributes(s, lb.kind, g.Shape)
	g.AutoReplace = s.word(keyReplace, replaceHold, oneOf(replaceHold, replaceAuto)) == replaceAuto
	return g
}

func readMembers(s *settings, inherited model.Members, defaultPort int32) model.Members {
	m := inherited
	m.Selector = readSelector(s, inherited.Selector)
	m.Ports = []int32{s.number(keyTargetPort, defaultPort, portSpan)}
	m.PortsTag = s.word(keyTargetPortTag, "", readInstanceKey)
	m.Interface = s.number(keyInterface, inherited.Interface, interfaceSpan)
	if count := s.number(keyMinHealthy, -1, minHealthySpan); count >= 0 {
		m.MinHealthy = int(count)
	}
	return m
}

func readShape(s *settings, kind api.Kind, protocol string) model.Shape {
	shape := model.Shape{
		Protocol:    protocol,
		TargetType:  s.word(keyTargetType, model.TargetInstance, oneOf(model.TargetInstance, model.TargetIP)),
		AddressType: s.word(keyAddressType, model.IPv4, oneOf(model.IPv4, model.IPv6)),
	}
	if kind == api.KindApplication {
		shape.ProtocolVersion = s.word(keyProtocolVersion, versionHTTP1, oneOf(protocolVersions...))
	} else {
		s.refuse(needsALB, keyProtocolVersion)
	}
	return shape
}
