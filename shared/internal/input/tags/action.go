package tags

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/elbsync/elbsync/shared/api"
	"github.com/elbsync/elbsync/shared/internal/model"
)

const defaultContentType = "text/plain"

var (
	contentTypes = []string{defaultContentType, "text/css", "text/html", "application/javascript", "application/json"}
	responseCode = regexp.MustCompile(`^[245]\d\d$`)
)

// readAction reads every action that the settings give. Which of them may go together is for the caller to say.
func (lb balancer) readAction(s *settings, l model.Listener) model.Action {
	action := model.Action{Forward: lb.readForward(s, l)}
	if lb.kind != api.KindApplication {
		s.refuse(needsALB, slices.Concat(redirectKeys, respondKeys)...)
		return action
	}
	action.Redirect, action.Response = readRedirect(s, l), readResponse(s)
	return action
}

func readResponse(s *settings) model.Response {
	if !s.has(keyRespond) {
		// In tags of their own they may stay between two maintenances, so that one tag is the switch.
		s.refuse("needs respond=CODE; add that, or remove this", lo.Filter(respondKeys, func(key string, _ int) bool { return s.inMainTag(key) })...)
		return model.Response{}
	}
	code, _ := strconv.ParseInt(s.word(keyRespond, "0", readResponseCode), 10, 32)
	return model.Response{
		Code:        int32(code),
		ContentType: s.word(keyRespondType, defaultContentType, oneOf(contentTypes...)),
		Body:        s.word(keyRespondBody, "", asTyped),
	}
}

func readResponseCode(text string) (string, error) {
	if !responseCode.MatchString(text) {
		return "", fmt.Errorf("%q is not valid; accepted: a status code from 200 to 299 or 400 to 599", text)
	}
	return text, nil
}
