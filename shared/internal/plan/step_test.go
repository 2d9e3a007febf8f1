package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/elbsync/elbsync/shared/internal/model"
)

// tried names the steps that the executor would try, in order, if the given ones failed and all other writes worked.
// A step on a group or a listener is named with its id or port, and a hold or a skip by its reason.
func tried(steps []Step, failing ...Key) string {
	var words []string
	progress := Progress{Unfinished: slices.Clone(failing)}
	for _, step := range steps {
		if step.Key == reviewKey { // It ends every plan, and changes nothing in AWS.
			continue
		}
		if progress.Blocks(step) {
			progress.PassOver(step)
			continue
		}
		words = append(words, label(step.Op))
		switch step.Op.(type) {
		case Hold, Wait:
			progress.Unfinished = append(progress.Unfinished, step.Key)
		}
	}
	return strings.Join(words, " ")
}

func label(operation Op) string {
	name := reflect.TypeOf(operation).Name()
	switch op := operation.(type) {
	case Hold:
		return string(op.Reason)
	case Skip:
		return string(op.Reason)
	case CreateGroup:
		return name + ":" + string(model.GroupIDOf(op.Name, balancer.Name))
	case DeleteGroup:
		return name + ":" + string(model.GroupIDOf(op.Name, balancer.Name))
	case SetListener:
		return fmt.Sprintf("%s:%d", name, op.Want.Port)
	case DeleteListener:
		return fmt.Sprintf("%s:%d", name, op.Have.Port)
	}
	return name
}

// all returns the operations of one type.
func all[T Op](steps []Step) (ops []T) {
	for _, step := range steps {
		if op, ok := step.Op.(T); ok {
			ops = append(ops, op)
		}
	}
	return ops
}

// only returns the one operation of its type.
func only[T Op](t *testing.T, steps []Step) T {
	t.Helper()
	ops := all[T](steps)
	require.Len(t, ops, 1)
	return ops[0]
}

func TestAStepIsBlockedByAFailureAtAboveOrBelowWhatItNeeds(t *testing.T) {
	for _, c := range []struct {
		name         string
		need, failed Key
		want         bool
	}{
		{"the step that it needs blocks it", RegisterKey("a"), RegisterKey("a"), true},
		{"a failure of all the group's targets blocks it", RegisterKey("a"), TargetsKey("a"), true},
		{"a need of all groups is blocked by any one", groupsKey, deleteKey("a"), true},
		{"a failed removal is not a failed registration", RegisterKey("a"), DeregisterKey("a"), false},
		{"a group whose name starts alike is another group", groupKey("a"), groupKey("ab"), false},
		{"so it is for its targets", TargetsKey("a"), TargetsKey("ab"), false},
		{"a port whose number starts alike is another port", listenerKey(80), listenerKey(8080), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			assert.Equal(t, c.want, Progress{Unfinished: []Key{c.failed}}.Blocks(Step{Needs: []Key{c.need}}))
		})
	}
}
