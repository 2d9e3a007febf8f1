package tags

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

var weightSpan = span{least: 0, most: 999}

// readForward returns the groups of forward=, once each is known to be declared and to suit the listener.
func (lb balancer) readForward(s *settings, l model.Listener) (forward []model.WeightedGroup) {
	s.word(keyForward, "", func(text string) (string, error) {
		shares, err := parseForward(text)
		if err == nil {
			err = lb.checkForward(shares, l)
		}
		if err == nil && forward == nil {
			forward = shares
		}
		return describeForward(shares), err
	})
	return forward
}

func parseForward(text string) ([]model.WeightedGroup, error) {
	items := strings.Split(text, "+")
	if len(items) > model.MaxForward {
		return nil, fmt.Errorf("%q has %d groups; ELB allows %d in one action", text, len(items), model.MaxForward)
	}
	weighted := strings.Contains(text, ":")
	shares, err := lo.MapErr(items, func(item string, _ int) (model.WeightedGroup, error) { return parseShare(item, weighted) })
	if err != nil {
		return nil, err
	}
	if twice := lo.FindDuplicatesBy(shares, func(to model.WeightedGroup) model.GroupID { return to.ID }); len(twice) > 0 {
		return nil, fmt.Errorf("%q names %s twice; give each group once", text, twice[0].ID)
	}
	if lo.EveryBy(shares, func(to model.WeightedGroup) bool { return to.Weight == 0 }) {
		return nil, fmt.Errorf("%q has no weight above 0, so nothing would get the traffic; raise one", text)
	}
	if len(shares) == 1 {
		shares[0].Weight = 1
	}
	return shares, nil
}

func parseShare(item string, weighted bool) (model.WeightedGroup, error) {
	name, weightText, hasWeight := strings.Cut(item, ":")
	id, err := readGroupName(name)
	switch {
	case err != nil:
		return model.WeightedGroup{}, fmt.Errorf("the group's name %w; write NAME, or NAME:WEIGHT+NAME:WEIGHT", err)
	case !weighted:
		return model.WeightedGroup{ID: id, Weight: 1}, nil
	case !hasWeight:
		return model.WeightedGroup{}, fmt.Errorf("%s has no weight, and another group has one; write %[1]s:WEIGHT, or give none a weight for equal shares", id)
	}
	weight, err := weightSpan.parse(weightText)
	if err != nil {
		return model.WeightedGroup{}, fmt.Errorf("the weight of %s: %w", id, err)
	}
	return model.WeightedGroup{ID: id, Weight: weight}, nil
}

func describeForward(shares []model.WeightedGroup) string {
	if len(shares) == 1 {
		return string(shares[0].ID)
	}
	return strings.Join(lo.Map(shares, func(to model.WeightedGroup, _ int) string { return fmt.Sprintf("%s:%d", to.ID, to.Weight) }), "+")
}

func (lb balancer) checkForward(shares []model.WeightedGroup, l model.Listener) error {
	groups, err := lo.MapErr(shares, func(to model.WeightedGroup, _ int) (model.Group, error) {
		g, declared := model.Desired{Groups: lb.named}.Group(to.ID)
		if !declared {
			names := lo.Map(lb.named, func(g model.Group, _ int) string { return string(g.ID) })
			return g, fmt.Errorf("no group %q is declared; %s", to.ID, addOrChoose(to.ID.Tag(), string(to.ID), names))
		}
		return g, checkSuits(g, l)
	})
	if err != nil || lb.kind != api.KindNetwork || len(groups) == 1 {
		return err
	}
	return checkMixable(groups, l)
}

func checkSuits(g model.Group, l model.Listener) error {
	if accepted := targetProtocols[l.Protocol]; !slices.Contains(accepted, g.Shape.Protocol) {
		return fmt.Errorf("the group %s has %s=%s, which a %s listener cannot forward to; accepted in %s: %s",
			g.ID, keyTargetProtocol, g.Shape.Protocol, l.Protocol, g.ID.Tag(), strings.Join(accepted, ", "))
	}
	if needsHTTPS(g.Shape) && l.Protocol != protoHTTPS {
		return fmt.Errorf("the group %s has %s=%s, which needs an HTTPS listener; add certificate=ARN to %s, or use %s",
			g.ID, keyProtocolVersion, g.Shape.ProtocolVersion, model.ListenerTag(l.Port), versionHTTP1)
	}
	return nil
}

// checkMixable refuses what AWS documents that the groups of one NLB action cannot be.
func checkMixable(groups []model.Group, l model.Listener) error {
	first := groups[0]
	for _, g := range groups {
		clash := func(key, a, b string) error {
			return fmt.Errorf("the group %s has %s=%s and %s has %s, which a Network Load Balancer cannot mix; give them the same", first.ID, key, a, g.ID, b)
		}
		switch {
		case (g.Shape.Protocol == protoTLS) != (first.Shape.Protocol == protoTLS):
			return clash(keyTargetProtocol, first.Shape.Protocol, g.Shape.Protocol)
		case g.Shape.AddressType != first.Shape.AddressType:
			return clash(keyAddressType, first.Shape.AddressType, g.Shape.AddressType)
		case l.Protocol == protoTLS && g.Attributes[stickinessEnabled] == "true":
			return fmt.Errorf("the group %s is sticky, which a TLS listener with several groups cannot be; remove %s from %s",
				g.ID, attributePrefix+stickinessEnabled, g.ID.Tag())
		}
	}
	return nil
}
