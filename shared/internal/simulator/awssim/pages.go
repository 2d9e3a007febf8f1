package awssim

import "strconv"

// page cuts one page from items. A token is the place of its first item.
func page[T any](v view, items []T, token *string, size int) (cut []T, next *string, err error) {
	start := 0
	if token != nil && *token != "" {
		if start, err = strconv.Atoi(*token); err != nil || start < 0 {
			return nil, nil, invalid("The pagination token '%s' is not valid", *token)
		}
	}
	if v.PageSize > 0 {
		size = min(size, v.PageSize)
	}
	items = items[min(start, len(items)):]
	if len(items) <= size {
		return items, nil, nil
	}
	return items[:size], new(strconv.Itoa(start + size)), nil
}

// elbPage is page with the bounds of both ELB APIs.
func elbPage[T any](v view, items []T, marker *string, size *int32) ([]T, *string, error) {
	if size == nil {
		return page(v, items, marker, 400)
	}
	if *size < 1 || *size > 400 {
		return nil, nil, invalid("Value '%d' at 'pageSize' failed to satisfy constraint: Member must be between 1 and 400", *size)
	}
	return page(v, items, marker, int(*size))
}
