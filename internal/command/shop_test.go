package command

import (
	"slices"

	"github.com/elbsync/elbsync/shared/api"
)

const (
	canaryOne = "i-0eeeeeeeeeeeeeee5"
	apiOne    = "i-0fffffffffffffff6"

	webGroup    = "shop-web-g5f2c9a01d"
	canaryGroup = "shop-canary-g77b03e6c2"
	apiGroup    = "shop-api-g0c41d9e88"
)

func weights(web, canary int32) *api.Action {
	return &api.Action{Forward: []api.Weight{{Group: webGroup, Weight: web}, {Group: canaryGroup, Weight: canary}}}
}

func only(group string) *api.Action {
	return &api.Action{Forward: []api.Weight{{Group: group, Weight: 1}}}
}

// addShop replaces the load balancer web by a web shop that is as declared, and returns it with the routing of its port 443.
func (w *world) addShop() (*resource, *api.Routing) {
	w.resources = nil
	w.instances[canaryOne], w.instances[apiOne] = map[string]string{"role": "canary"}, map[string]string{"role": "api"}
	moved := &api.Action{RedirectHost: "www.example.com"}
	routing := &api.Routing{Declared: weights(90, 10), Actual: weights(90, 10), Rules: []api.Rule{
		{Priority: 10, Conditions: "path=/api+/api/*", Declared: only(apiGroup), Actual: only(apiGroup)},
		{Priority: 20, Conditions: "host=old.example.com", Declared: moved, Actual: moved},
	}}
	shop := w.add("shop", api.KindApplication)
	shop.Readiness, shop.Selector = api.ReadinessReady, nil
	shop.Listeners = []api.Listener{
		{Port: 80, Protocol: "HTTP", Exists: true, RedirectTo: 443},
		{Port: 443, Protocol: "HTTPS", Exists: true, Group: webGroup, Routing: routing},
	}
	w.addFleet(shop, "api", apiGroup, "api")
	w.addFleet(shop, "canary", canaryGroup, "canary").MinHealthy = 0
	w.addFleet(shop, "web", webGroup, "web").MinHealthy = 2
	return shop, routing
}

// addFleet adds a named group whose instances are all registered.
func (w *world) addFleet(r *resource, id, name, role string) *fleet {
	f := &fleet{id: id, resource: &resource{members: map[string]*member{}, Resource: api.Resource{
		ARN: arnPrefix + "targetgroup/" + name + "/1", Name: name, Kind: api.KindTargetGroup, Mode: api.ModeSync,
		Selector: map[string]string{"role": role}, MinHealthy: 1,
	}}}
	for instance, tags := range w.instances {
		if tags["role"] == role {
			f.members[instance] = &member{}
		}
	}
	r.fleets = append(r.fleets, f)
	return f
}

func (w *world) viewFleets(r *resource) api.Resource {
	view := r.Resource
	for _, f := range r.fleets {
		g := w.view(f.resource).Groups[0]
		g.ARN, g.ID, g.Unused, g.Members = f.ARN, f.id, f.unused, &api.Members{Selector: f.Selector, MinHealthy: f.MinHealthy}
		if f.unused || slices.ContainsFunc(r.planned, func(c api.Change) bool { return c.Resource == f.ARN }) {
			g.Healthy = 0
			for i, t := range g.Targets {
				if t.Health != "" {
					g.Targets[i].Health = "unused"
				}
			}
		}
		view.Groups = append(view.Groups, g)
	}
	return view
}

// withoutListeners leaves out what a pass over instances cannot know.
func withoutListeners(r api.Resource) api.Resource {
	r.Listeners = nil
	for i := range r.Groups {
		r.Groups[i].Unused = false
	}
	return r
}

func (w *world) verdicts(r *resource, id string) (list []api.Verdict) {
	if r.fleets == nil {
		return []api.Verdict{w.verdict(r, id)}
	}
	for _, f := range r.fleets {
		v := w.verdict(f.resource, id)
		v.Resource, v.Name, v.Group = r.ARN, r.Name, f.Name
		list = append(list, v)
	}
	return list
}

// emptyCanary terminates the canary's only instance.
func (w *world) emptyCanary() { delete(w.instances, canaryOne) }
