package awssim

import (
	"iter"
	"slices"
	"time"
)

// registry holds values in the order of their keys' first use, and remembers what each
// was at any earlier time. Stored values are never changed. A nil registry is empty.
type registry[T any] struct {
	keys    []string
	history map[string][]version[T]
}

type version[T any] struct {
	since time.Time
	value *T // nil once removed
}

func (r *registry[T]) set(key string, now time.Time, value *T) {
	if r.history == nil {
		r.history = map[string][]version[T]{}
	}
	if r.history[key] == nil {
		r.keys = append(r.keys, key)
	}
	r.history[key] = append(r.history[key], version[T]{now, value})
}

func (r *registry[T]) get(key string, at time.Time) *T {
	if r == nil {
		return nil
	}
	for _, v := range slices.Backward(r.history[key]) {
		if !v.since.After(at) {
			return v.value
		}
	}
	return nil
}

// everHeld reports whether the key has had a value at any time.
func (r *registry[T]) everHeld(key string) bool { return r != nil && len(r.history[key]) > 0 }

// edit stores a changed copy of a value that exists.
func (r *registry[T]) edit(key string, now time.Time, change func(*T)) {
	value := *r.get(key, now)
	change(&value)
	r.set(key, now, &value)
}

// replaced visits each value that a key had for some time and lost after a moment, with the time when it did.
func (r *registry[T]) replaced(key string, after time.Time) iter.Seq2[*T, time.Time] {
	return func(yield func(*T, time.Time) bool) {
		versions := r.history[key]
		for i := len(versions) - 1; i > 0 && versions[i].since.After(after); i-- {
			if old := versions[i-1]; old.value != nil && old.since.Before(versions[i].since) && !yield(old.value, versions[i].since) {
				return
			}
		}
	}
}

func (r *registry[T]) all(at time.Time) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		if r == nil {
			return
		}
		for _, key := range r.keys {
			if value := r.get(key, at); value != nil && !yield(value) {
				return
			}
		}
	}
}

func (r *registry[T]) values(at time.Time) []T {
	var values []T
	for value := range r.all(at) {
		values = append(values, *value)
	}
	return values
}

func found[T any](value *T) (copied T, ok bool) {
	if value == nil {
		return copied, false
	}
	return *value, true
}

// optional is the SDK's form of a field that AWS leaves out when it is empty.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// assign sets a field if the request gives it.
func assign[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}
