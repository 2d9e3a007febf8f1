package app_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/aws/store"
	"github.com/elbsync/elbsync/shared/internal/simulator/awssim"
	"github.com/elbsync/elbsync/shared/settings"
)

// deploymentFile is what the functions of commit 3cfc9c3 left after 20 minutes on the simulator, with the queues
// unpolled for the last 25 seconds. It stands for the stacks that are deployed, so it must never be regenerated or
// edited: a later release adds a file of its own. It holds:
//
//	api            an NLB for role=web; port 80 overrides an attribute that was 120, and port 443 has IP targets
//	shop           an ALB for role=web, with a redirect and HTTPS
//	legacy         a Classic load balancer for role=web, with a stranger's target
//	own-instances  a user's group for role=db on two ports, with a stranger's target
//	own-addresses  a user's IP group for role=db, with a stranger's target
//	observed, off  NLBs that each declare a listener which they must not get
//	fresh          an NLB whose readiness run is under way
//	spot           an instance with role=web and a Spot warning that still holds
//
// The load balancers in standingProblems make up the rest.
const deploymentFile = "testdata/deployment-3cfc9c3.json"

// standingProblems holds the problems in the file, by load balancer. All have been published.
var standingProblems = map[string][]api.Reason{
	"clash":  {api.Conflict},                        // Someone else's listener has port 80.
	"edge":   {api.ZoneNotEnabled},                  // Its instance is in zone c.
	"held":   {api.RemovalHeld},                     // Its selector was mistyped.
	"secure": {api.Refused},                         // Its certificate does not exist.
	"swap":   {api.ReplacementRequired},             // Its target type was edited.
	"typo":   {api.InvalidDeclaration, api.Refused}, // Port 443 was refused before port 80 was mistyped.
}

type deployment struct {
	Comment                        string
	At                             time.Time
	Account                        awssim.Snapshot
	Table                          []storedItem
	InstancesQueue, BalancersQueue []waitingMessage
}

// storedItem is a table item whose data is not quoted, so that the file can be read.
type storedItem struct {
	Partition, Sort, Instance string
	Format                    int
	Expires                   int64
	Data                      json.RawMessage
}

type waitingMessage struct {
	VisibleAt time.Time
	Body      json.RawMessage
}

// upgrade is today's functions on the file's account, table and readiness run.
type upgrade struct {
	*world
	before deployment
	// ids holds the ARN or instance id of everything in the file, by name.
	ids map[string]string
}

// newUpgrade leaves the queues empty and the sweep off, so that no pass rewrites an item before a test needs it.
func newUpgrade(t *testing.T) *upgrade {
	u := &upgrade{world: newWorld(t), ids: map[string]string{}}
	file, err := os.Open(deploymentFile)
	require.NoError(t, err)
	decoder := json.NewDecoder(file)
	decoder.DisallowUnknownFields() // A field that the simulator renames must not be lost in silence.
	require.NoError(t, decoder.Decode(&u.before))
	require.NoError(t, file.Close())

	u.Run(u.before.At.Sub(u.Clock.Now()))
	u.AWS.Certificates = []string{certificate}
	u.AWS.Restore(u.before.Account)
	for _, stored := range u.before.Table {
		item := store.Item{
			Key:    store.Key{Partition: stored.Partition, Sort: stored.Sort},
			Format: stored.Format, Data: string(stored.Data), Instance: stored.Instance, Expires: stored.Expires,
		}
		require.NoError(t, u.AWS.Table.Transact(t.Context(), store.Batch{Puts: []store.Item{item}}))
	}
	for _, instance := range u.AWS.Instances() {
		u.ids[instance.Tags["Name"]] = instance.ID
	}
	for _, b := range u.AWS.Balancers() {
		u.ids[b.Name] = b.ARN
	}
	for _, group := range u.AWS.Groups() {
		u.ids[group.Name] = group.ARN
	}
	return u
}

func (u *upgrade) fill(queue *awssim.Queue, messages []waitingMessage) {
	require.NotEmpty(u.t, messages)
	for _, message := range messages {
		u.Clock.After(max(0, message.VisibleAt.Sub(u.before.At)), func() { queue.Send(string(message.Body)) })
	}
}

func (u *upgrade) tag(name, key, value string) {
	require.NoError(u.t, u.AWS.Tag(u.ids[name], map[string]string{key: value}))
}

// listener returns the one on a port of a load balancer.
func (u *upgrade) listener(name string, port int32) awssim.Listener {
	listeners := u.AWS.Listeners(u.ids[name])
	at := slices.IndexFunc(listeners, func(l awssim.Listener) bool { return l.Port == port })
	require.GreaterOrEqual(u.t, at, 0, "%s has no listener on port %d", name, port)
	return listeners[at]
}

// places returns where an instance is a target and does not drain, as NAME:PORT. A group that elbsync made goes by
// the name of its load balancer.
func (u *upgrade) places(id string) (places []string) {
	for name, arn := range u.ids {
		if !strings.HasPrefix(arn, "arn:") {
			continue
		}
		if group, ok := u.AWS.Group(arn); ok && group.Tags[api.TagOwner] != "" {
			owner, _ := u.AWS.Balancer(group.Tags[api.TagOwner])
			name = owner.Name
		}
		for _, target := range u.AWS.Targets(arn) {
			if target.Instance == id && target.State != awssim.Draining {
				places = append(places, awssim.TargetID{ID: name, Port: target.Port}.String())
			}
		}
	}
	return places
}

// problems returns the stored problems, in the form of standingProblems.
func (u *upgrade) problems() map[string][]api.Reason {
	problems := map[string][]api.Reason{}
	for _, resource := range u.ask(api.Request{Status: true}).Resources {
		if len(resource.Problems) > 0 {
			problems[resource.Name] = slices.Sorted(slices.Values(reasons(resource.Problems)))
		}
	}
	return problems
}

func (u *upgrade) assertNoProblemPublished() {
	for _, event := range u.Published {
		assert.NotEqual(u.t, api.EventProblem, event.Type, "%s", event.Detail)
	}
}

// assertRegisterDidItAlone shows that the stored catalog was enough, with no full pass to renew it.
func (u *upgrade) assertRegisterDidItAlone() {
	assert.False(u.t, slices.ContainsFunc(u.AWS.Calls, func(call *awssim.Call) bool {
		return call.Function == settings.Reconcile
	}))
}

func TestAnUpgradeTakesOverWithNoELBWrite(t *testing.T) {
	u := newUpgrade(t)
	assert.Equal(t, standingProblems, u.problems())
	u.fill(u.AWS.InstancesQueue, u.before.InstancesQueue)
	u.fill(u.AWS.BalancersQueue, u.before.BalancersQueue)
	u.Run(3 * time.Minute)

	assert.Zero(t, u.AWS.InstancesQueue.Len())
	resources := u.ask(api.Request{Status: true}).Resources
	assert.Len(t, resources, 14)
	for _, resource := range resources {
		assert.True(t, resource.CheckedAt.After(u.before.At), "the queued check of %s was made", resource.Name)
		if slices.Contains([]string{"api", "shop", "legacy", "fresh"}, resource.Name) {
			assert.Equal(t, api.ReadinessReady, resource.Readiness, resource.Name)
		}
	}

	// The Spot instance goes as warned, or it would rightly be registered again once its warning has lapsed.
	require.NoError(t, u.AWS.Terminate(u.ids["spot"]))
	u.Sweeping = true
	u.Run(90 * time.Minute) // This outlasts the wait after which a readiness run is taken for dead.
	assert.True(t, u.Settle(5*time.Minute))

	for _, call := range u.AWS.Calls {
		// Only another try can tell whether a refusal still stands.
		retried := call.Is("CreateListener") && call.Resource == u.ids["secure"] && !call.Applied
		if call.Is("elb-writes") && !retried {
			assert.Fail(t, "an ELB write", "%s %s %s", call.Operation, call.Resource, call.Detail)
		}
	}
	assert.Empty(t, u.AWS.DeadLetters.Messages())
	assert.Zero(t, u.calls("StartExecution"))
	assert.Equal(t, []string{u.ids["fresh"]}, u.announced())
	assert.Len(t, u.Published, 2, "no problem is published again")
	want := maps.Clone(standingProblems)
	want["edge"] = []api.Reason{api.TooFewHealthy, api.ZoneNotEnabled} // The release did not notice that it serves nobody.
	assert.Equal(t, want, u.problems())
}

func TestAfterAnUpgradeRegisterFollowsTheStoredCatalog(t *testing.T) {
	for role, want := range map[string][]string{
		"web": {"api:80", "api:8443", "shop:8080", "legacy"},
		"db":  {"own-instances:8080", "own-instances:8081", "own-addresses:5432"},
		"app": {"typo:80", "typo:443", "swap:80", "secure:443", "fresh:80"},
	} {
		t.Run(role, func(t *testing.T) {
			u := newUpgrade(t)
			id := u.instance(role)
			u.Run(10 * time.Second)
			assert.ElementsMatch(t, want, u.places(id))
			u.assertRegisterDidItAlone()
		})
	}
}

// Register holds such a removal back unless the stored digest is that of the resource's tags.
func TestAfterAnUpgradeRegisterRemovesARetaggedInstance(t *testing.T) {
	for _, name := range []string{"web-2", "db-2"} {
		t.Run(name, func(t *testing.T) {
			u := newUpgrade(t)
			require.NoError(t, u.AWS.Tag(u.ids[name], nil, "role"))
			u.AWS.Quiet = true
			u.tag("api", api.TagMinHealthy, "1") // This undoes the edit whose event is still in the queue.
			u.Run(10 * time.Second)
			assert.Empty(t, u.places(u.ids[name]))
			u.assertRegisterDidItAlone()
		})
	}
}

func TestAfterAnUpgradeTheLedgerTellsOurTargetsFromAStrangers(t *testing.T) {
	for name, end := range map[string]func(*awssim.AWS, string) error{
		"stopped":    (*awssim.AWS).Stop,
		"terminated": (*awssim.AWS).Terminate,
	} {
		t.Run(name, func(t *testing.T) {
			u := newUpgrade(t)
			stays, _ := u.AWS.Instance(u.ids["db-2"])
			stranger := u.ids["stranger"]
			check := func() {
				addresses, instances := u.targets(u.ids["own-addresses"]), u.targets(u.ids["own-instances"])
				assert.ElementsMatch(t, []string{stays.Interfaces[0].IPv4, "10.9.9.9"}, addresses)
				assert.ElementsMatch(t, []string{stays.ID, stays.ID, stranger}, instances)
				assert.ElementsMatch(t, []string{u.ids["web-2"], stranger}, u.targets(u.ids["legacy"]))
			}
			require.NoError(t, end(u.AWS, u.ids["db-1"]))
			require.NoError(t, end(u.AWS, u.ids["web-1"]))
			u.Run(20 * time.Second)
			check()
			u.assertRegisterDidItAlone()

			u.Sweeping = true
			u.Run(7 * time.Minute)
			check()
		})
	}
}

func TestAfterAnUpgradeARemovedAttributeGetsItsEarlierValue(t *testing.T) {
	u := newUpgrade(t)
	u.tag("api", api.TagListener+"80", "")
	u.Run(time.Minute)
	group, _ := u.AWS.Group(u.listener("api", 80).Group)
	assert.Equal(t, "120", group.Attributes["deregistration_delay.timeout_seconds"])
}

func TestAfterAnUpgradeASpotWarningHoldsUntilItLapses(t *testing.T) {
	u := newUpgrade(t)
	spot := u.ids["spot"]
	u.Sweeping = true
	u.Run(7 * time.Minute)
	assert.Contains(t, reasons(u.ask(api.Request{Instances: []string{spot}}).Skipped), api.SpotWarned)
	assert.Empty(t, u.places(spot))

	u.Run(5 * time.Minute)
	assert.Contains(t, u.places(spot), "api:80")
}

func TestAfterAnUpgradeAProblemClearsWithItsCause(t *testing.T) {
	addCertificate := func(u *upgrade) { u.AWS.Certificates = append(u.AWS.Certificates, otherCertificate) }
	mendTypo := func(u *upgrade) { u.tag("typo", api.TagListener+"80", "") }
	for _, c := range []struct {
		name, balancer string
		mend           func(*upgrade)
		left           []api.Reason
	}{
		{"the other listener is deleted", "clash", func(u *upgrade) {
			require.NoError(u.t, u.AWS.DeleteListener(u.listener("clash", 80).ARN))
		}, nil},
		{"the zone is added", "edge", func(u *upgrade) {
			require.NoError(u.t, u.AWS.SetZones(u.ids["edge"], "us-east-1a", "us-east-1b", "us-east-1c"))
		}, nil},
		{"the selector is mended", "held", func(u *upgrade) { u.tag("held", api.TagMatch+"role", "app") }, nil},
		{"the certificate is made", "secure", addCertificate, nil},
		{"the edit is undone", "swap", func(u *upgrade) { u.tag("swap", api.TagListener+"80", "") }, nil},
		{"the replacement is forced", "swap", func(u *upgrade) {
			u.ask(api.Request{LoadBalancers: []string{"swap"}, Force: true})
		}, nil},
		{"only the tag is mended", "typo", mendTypo, []api.Reason{api.Refused}},
		{"a listener is not judged while a tag is invalid", "typo", addCertificate, standingProblems["typo"]},
		{"the tag is mended and the certificate made", "typo", func(u *upgrade) {
			addCertificate(u)
			mendTypo(u)
		}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := newUpgrade(t)
			require.Equal(t, standingProblems[c.balancer], u.problems()[c.balancer])
			c.mend(u)
			u.Sweeping = true
			u.Run(7 * time.Minute)
			assert.Equal(t, c.left, u.problems()[c.balancer])
			u.assertNoProblemPublished()
		})
	}
}
