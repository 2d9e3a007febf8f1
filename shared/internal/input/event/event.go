// Package event decodes AWS's events into requests, with one parser for each kind.
// A field that no parser knows is ignored, since AWS may add one at any time.
package event

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/elbsync/elbsync/shared/internal/input/suggest"
	"github.com/elbsync/elbsync/shared/internal/model"
)

// ErrDetailType is the error for an event that no parser reads.
var ErrDetailType = errors.New("elbsync does not read events of the detail type")

// envelope is what EventBridge puts around every event.
type envelope struct {
	DetailType word            `json:"detail-type"`
	Account    word            `json:"account"`
	Region     word            `json:"region"`
	Time       word            `json:"time"`
	Resources  json.RawMessage `json:"resources"`
	Detail     json.RawMessage `json:"detail"`
}

// Normalizer rewrites an event's "detail" or "requestParameters" into AWS's spelling, or refuses it.
type Normalizer func(key string, part json.RawMessage) (json.RawMessage, error)

// Verbatim is the Normalizer for an event that AWS wrote.
func Verbatim(_ string, part json.RawMessage) (json.RawMessage, error) { return part, nil }

// Parse reads an EventBridge event for the stack at home.
func Parse(data []byte, home model.Home, normalize Normalizer) (model.Request, error) {
	e, err := decode[envelope](data)
	if err != nil {
		return model.Request{}, err
	}
	given, known := string(e.DetailType), slices.Sorted(maps.Keys(parsers))
	i := slices.IndexFunc(known, func(detailType string) bool { return strings.EqualFold(detailType, given) })
	if i < 0 {
		return model.Request{}, fmt.Errorf("%w %s; %s", ErrDetailType, Quote(given), suggest.Hint(given, known))
	}
	b := Builder{Request: model.Request{Event: known[i]}, Home: home, normalize: normalize}
	b.origin = model.Home{Account: string(e.Account), Region: string(e.Region)}
	if b.Time, err = parseTime(e.Time); err != nil {
		return model.Request{}, err
	}
	if e.Detail, err = normalize("detail", e.Detail); err == nil {
		err = parsers[known[i]](&b, e)
	}
	if err != nil {
		return model.Request{}, fmt.Errorf("%s: %w", known[i], err)
	}
	return b.Request, nil
}
