package command

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/elbsync/elbsync/shared/api"
)

func TestStatusOfTheShopIsTheManuals(t *testing.T) {
	f := newFake(t)
	shop, routing := f.addShop()
	routing.Actual, shop.Listeners[1].Outdated = weights(90, 0), true
	shop.fleets[1].members[canaryOne].since = f.now
	out := f.run(exitOK, "status", "shop").out
	assert.Contains(t, read(t, manual), "$ elbsync status shop\n"+out+"```")
}

func TestStatusSaysWhatIsNotAsDeclared(t *testing.T) {
	f := newFake(t)
	shop, routing := f.addShop()
	f.emptyCanary()
	f.addFleet(shop, "spare", "shop-spare-g1", "api").unused = true
	routing.Actual = only(webGroup)
	routing.Rules = []api.Rule{
		{Priority: 1, Conditions: "path=/a", Declared: only(apiGroup)},
		{Priority: 2, Conditions: "path=/b", Declared: only(apiGroup), Actual: only(apiGroup), Parked: true},
		{Priority: 3, Conditions: "path=/c", Declared: &api.Action{Respond: 503, Forward: only(apiGroup).Forward}, Actual: &api.Action{}, Outdated: true},
		{Priority: 4, Conditions: "host=a.example.com+b.example.com method=GET+HEAD", Actual: &api.Action{RedirectTo: 443, RedirectPath: "/x"}},
		{Priority: 50000, Conditions: "source-ip=192.0.2.0/32", Actual: only(apiGroup), Parked: true},
	}
	const certificate = "arn:aws:acm:us-east-1:123456789012:certificate/0a1b2c3d-1111-2222-3333-44445555666"
	routing.ExtraCertificates = []api.Certificate{{ARN: certificate + "6", Exists: true}, {ARN: certificate + "7"}}
	shop.Listeners = append(shop.Listeners, api.Listener{Port: 8080, Protocol: "HTTP", Exists: true, Group: apiGroup})

	out := f.run(exitOK, "status").out
	for _, want := range []string{
		`1 path=/a +→ api +rule missing`, `2 path=/b +→ api +parked`,
		`3 path=/c +→ respond 503 +edit not in force\n.* now +→ an action that no tag can declare`,
		`GET\+HEAD\n.* → redirect to 443 /x +kept, though`, `50000 parked +→ api +keeps them health-checked`,
		`default +→ web 90%, canary 10% +canary is empty\n.* now +→ web\n`, `6666\n.*certificate 0a1b\S+6667\n.* missing`,
		`HTTP 8080 → api\n`, `group canary \S+ +empty`, `group spare \S+ +1 wanted +nothing forwards to it\n.*min-healthy 1\n$`,
	} {
		assert.Regexp(t, want, out)
	}
	assert.Equal(t, 1, strings.Count(out, apiGroup))
	for line := range strings.Lines(out) {
		assert.LessOrEqual(t, utf8.RuneCountInString(line), 80, line)
	}
}

func TestStatusTellsAGroupFromItsReplacement(t *testing.T) {
	f := newFake(t)
	shop, routing := f.addShop()
	shop.MatchAny = map[string][]string{"env": {"prod", "stage"}}
	f.addFleet(shop, "api", "shop-api-g2", "api")
	routing.Rules[0].Declared = only("shop-api-g2")
	assert.Regexp(t, `(?s)matches env=prod or stage .*→ shop-api-g2\n[^\n]*now +→ `+apiGroup, f.run(exitOK, "status").out)
}

func TestStatusAfterAReplacementIsCalm(t *testing.T) {
	f := newFake(t)
	shop, routing := f.addShop()
	*routing = api.Routing{Declared: only(webGroup), Actual: only(webGroup)}
	shop.fleets = shop.fleets[2:]
	shop.fleets[0].id = ""
	old := f.addFleet(shop, "", "shop-443-old", "web")
	shop.planned = []api.Change{{Action: "DeleteTargetGroup", Resource: old.ARN}}
	assert.Regexp(t, `HTTPS 443 → `+webGroup+` +3/3 healthy\n.*\n└─ shop-443-old +to be deleted\n\n`, f.run(exitOK, "status").out)
	assert.Contains(t, f.run(exitOK, "status", "--targets").out, "unused")

	ownerless := api.Group{ARN: old.ARN, Name: old.Name, Unmanaged: true}
	assert.True(t, groupBranch(f.view(shop), &ownerless, shop.planned).retired)
	assert.False(t, groupBranch(f.view(shop), &ownerless, nil).retired)
}

func TestWaitNamesTheGroupThatHoldsItUp(t *testing.T) {
	f := newFake(t)
	shop, routing := f.addShop()
	routing.Actual, shop.Listeners[1].Outdated = &api.Action{Forward: []api.Weight{{Group: canaryGroup}, {Group: webGroup, Weight: 1}}}, true
	shop.fleets[1].members[canaryOne].since = f.now
	assert.Contains(t, f.run(exitTimeout, "wait", "shop", "--timeout", "1s").log,
		"is web 100%, canary 0%, and its tag says web 90%, canary 10% (canary has 0 of 1 healthy)")

	f.emptyCanary()
	routing.Rules[0].Declared, routing.Rules[0].Parked = only(canaryGroup), true
	assert.Contains(t, f.run(exitTimeout, "wait", "shop", "--timeout", "1s").log, "groups are healthy (canary wants no instance)")
}

func TestAWaitThatEndsWellSaysWhatIsAmiss(t *testing.T) {
	f := newFake(t)
	shop, routing := f.addShop()
	assert.Empty(t, f.run(exitOK, "wait", "shop").log)

	f.emptyCanary()
	routing.Actual = weights(90, 0)
	shop.Problems = []api.Finding{{Resource: shop.ARN, Reason: api.RemovalHeld, Message: "keeping a target"}}
	for _, goal := range []string{"ready", "healthy=1"} {
		assert.Contains(t, f.run(exitOK, "wait", "shop", "--for", goal).log,
			"warning: the group canary of shop is empty, so the others have its share; shop has the problem RemovalHeld: keeping a target")
	}
}

func TestASmallShareIsNotShownAsNone(t *testing.T) {
	assert.Equal(t, []string{"0%", "<0.1%", "0.1%", "33.3%", "100%"},
		[]string{percent(0, 0), percent(1, 3000), percent(1, 1000), percent(1, 3), percent(7, 7)})
}

func TestExplainGoesByGroup(t *testing.T) {
	f := newFake(t)
	f.addShop()
	assert.Equal(t, `i-0eeeeeeeeeeeeeee5  1 of 1 target healthy
  in   shop/shop-canary-g77b03e6c2 as i-0eeeeeeeeeeeeeee5:443  healthy
  out  shop/shop-api-g0c41d9e88                                TagMismatch  role is "canary", wanted "api"
  out  shop/shop-web-g5f2c9a01d                                TagMismatch  role is "canary", wanted "web"
`, f.run(exitOK, "explain", canaryOne).out)

	f.instances[stray]["role"] = "db"
	assert.Contains(t, f.run(exitOK, "explain", stray).out, "no match  shop (--all says why)")

	f.instances[stray]["role"], f.instances[stray]["ports"], f.instances[apiOne]["ports"] = "api", "many", "many"
	assert.Regexp(t, `out +shop/shop-api-\w+ +InvalidPorts +its tag ports`, f.run(exitOK, "explain", stray).out)
	assert.Regexp(t, `in +shop/shop-api-.* healthy +InvalidPorts: its tag ports`, f.run(exitOK, "explain", apiOne).out)
}

func TestPlanSignsRulesAndCertificates(t *testing.T) {
	for _, line := range []string{
		"+ CreateRule", "~ ModifyRule", "- DeleteRule", "+ AddListenerCertificates", "- RemoveListenerCertificates", "~ ModifyListenerAttributes",
	} {
		f := newFake(t)
		f.web().planned = []api.Change{{Action: line[2:], Resource: arnPrefix + "listener-rule/app/web/1/2/3", Detail: "443"}}
		assert.Contains(t, f.run(exitOK, "plan").out, line+"  web  443\n")
	}
}

func TestDrainAndUndrainFollowSeveralGroups(t *testing.T) {
	f := newFake(t)
	f.addShop()
	f.run(exitOK, "drain", canaryOne, one, "--wait")
	assert.Contains(t, f.run(exitOK, "undrain", canaryOne, one, "--wait").out, one+"  healthy in every group\n")
}

func TestNobodyWaitsForAGroupThatELBDoesNotCheck(t *testing.T) {
	for name, leave := range map[string]func(*resource, *fleet){
		"unused": func(_ *resource, f *fleet) { f.unused = true },
		"retired": func(r *resource, f *fleet) {
			r.planned = []api.Change{{Action: "DeleteTargetGroup", Resource: f.ARN}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFake(t)
			shop, _ := f.addShop()
			leave(shop, f.addFleet(shop, "old", "shop-old-g1", "web"))
			assert.NotContains(t, f.run(exitOK, "wait", "shop", "--for", "healthy=1").out, "shop-old")
			f.run(exitOK, "drain", one, "--wait")
			r := f.run(exitOK, "undrain", one, "--wait")
			assert.Contains(t, r.log, "nothing forwards to shop/shop-old-g1")
			assert.Equal(t, 3, f.view(shop).Groups[2].Healthy)
		})
	}
}

func TestUndrainWaitsForAnUnusedTargetOfAGroupInUse(t *testing.T) {
	f := newFake(t)
	shop, _ := f.addShop()
	shop.planned = []api.Change{{Action: "ModifyTargetGroup", Resource: shop.fleets[0].ARN}}
	assert.Contains(t, f.run(exitTimeout, "undrain", apiOne, "--wait", "--timeout", "1m").log, "is unused in shop/"+apiGroup)
}

func TestWaitFollowsRouting(t *testing.T) {
	const notAsDeclared = "the default action of shop on port 443 is web 100%, canary 0%, and its tag says web 90%, canary 10%"
	maintenance := &api.Action{Respond: 503, Forward: weights(90, 10).Forward}
	for name, test := range map[string]struct {
		change func(*fake, *resource, *api.Routing)
		// ready and healthy are what each wait lacks, or "" if it ends well.
		ready, healthy string
	}{
		"as declared":  {change: func(*fake, *resource, *api.Routing) {}},
		"missing rule": {func(_ *fake, _ *resource, r *api.Routing) { r.Rules[0].Actual = nil }, "rule 10 of shop on port 443 does not exist", "does not exist"},
		"parked rule":  {func(_ *fake, _ *resource, r *api.Routing) { r.Rules[0].Parked = true }, "is parked", "is parked"},
		"edited rule":  {func(_ *fake, _ *resource, r *api.Routing) { r.Rules[1].Outdated = true }, "rule 20 of shop on port 443 is not as", ""},
		"kept rule":    {func(_ *fake, _ *resource, r *api.Routing) { r.Rules[1].Declared = nil }, "rule 20 of shop on port 443 still applies", ""},
		"certificate": {func(_ *fake, _ *resource, r *api.Routing) {
			r.ExtraCertificates = []api.Certificate{{ARN: "extra"}}
		}, "lacks the certificate extra", ""},
		"share to come": {func(_ *fake, _ *resource, r *api.Routing) { r.Actual = weights(90, 0) }, notAsDeclared, notAsDeclared},
		"other weights": {func(_ *fake, _ *resource, r *api.Routing) { r.Actual = weights(50, 50) }, "is web 50%", "is web 50%"},
		"share given":   {change: func(f *fake, _ *resource, r *api.Routing) { f.emptyCanary(); r.Actual = weights(90, 0) }},
		"detached":      {change: func(f *fake, _ *resource, r *api.Routing) { f.emptyCanary(); r.Actual = only(webGroup) }},
		"empty at weight 0": {change: func(f *fake, _ *resource, r *api.Routing) {
			f.emptyCanary()
			r.Declared, r.Actual = weights(100, 0), only(webGroup)
		}},
		"never had its share": {func(f *fake, shop *resource, r *api.Routing) {
			f.emptyCanary()
			r.Actual, shop.Listeners[1].Outdated = weights(90, 0), true
		}, notAsDeclared, notAsDeclared},
		"empty, and alone in a rule": {func(f *fake, _ *resource, r *api.Routing) {
			f.emptyCanary()
			r.Actual, r.Rules[0].Declared, r.Rules[0].Actual = weights(90, 0), only(canaryGroup), only(canaryGroup)
		}, "", canaryGroup + " has 0 of 1 healthy"},
		"group not listed": {func(_ *fake, shop *resource, r *api.Routing) {
			shop.fleets, r.Actual = append(shop.fleets[:1], shop.fleets[2]), weights(90, 0)
		}, "and its tag says", "and its tag says"},
		"rule's group not listed": {func(_ *fake, shop *resource, _ *api.Routing) { shop.fleets = shop.fleets[1:] }, "", "has no group " + apiGroup},
		"maintenance": {change: func(_ *fake, _ *resource, r *api.Routing) {
			r.Declared, r.Actual = maintenance, &api.Action{Respond: 503}
			r.Rules = append(r.Rules, api.Rule{Priority: 50000, Parked: true, Actual: weights(90, 10)})
		}},
		"maintenance to come": {func(_ *fake, _ *resource, r *api.Routing) { r.Declared = maintenance }, "says respond 503", "says respond 503"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFake(t)
			shop, routing := f.addShop()
			test.change(f, shop, routing)
			for goal, lack := range map[string]string{"ready": test.ready, "healthy=1": test.healthy} {
				want := exitTimeout
				if lack == "" {
					want = exitOK
				}
				assert.Contains(t, f.run(want, "wait", "shop", "--for", goal, "--timeout", "5s").log, lack)
			}
		})
	}
}

func TestALoadBalancerThatForwardsNothingGetsReadyButNotHealthy(t *testing.T) {
	f := newFake(t)
	shop, routing := f.addShop()
	*routing = api.Routing{Declared: &api.Action{Respond: 404}, Actual: &api.Action{Respond: 404}}
	shop.Listeners[1].Group, shop.fleets = "", shop.fleets[:1]
	shop.fleets[0].unused = true
	f.run(exitOK, "wait", "shop")
	assert.Contains(t, f.run(exitTimeout, "wait", "shop", "--for", "healthy=1", "--timeout", "1s").log, "has no group")
}
