package command

import "slices"

func appendNew[T comparable](list []T, more ...T) []T {
	seen := make(map[T]bool, len(list))
	for _, item := range list {
		seen[item] = true
	}
	for _, item := range more {
		if !seen[item] {
			seen[item] = true
			list = append(list, item)
		}
	}
	return list
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

// prefer is filter, unless that leaves nothing.
func prefer[T any](list []T, keep func(T) bool) []T {
	if kept := filter(list, keep); len(kept) > 0 {
		return kept
	}
	return list
}
