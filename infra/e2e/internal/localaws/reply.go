package localaws

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
)

// reply is a whole HTTP response.
type reply struct {
	status int
	header http.Header
	body   []byte
}

// loopback uses no HTTP proxy, and leaves bodies as they are.
var loopback = &http.Transport{DisableCompression: true, DisableKeepAlives: true}

func roundTrip(request *http.Request) (reply, error) {
	response, err := loopback.RoundTrip(request)
	if err != nil {
		return reply{}, err
	}
	body, err := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, body}, errors.Join(err, response.Body.Close())
}

func jsonReply[Body any](status int, body Body) reply {
	text, _ := json.Marshal(body) // The harness answers only with plain data.
	return reply{status, http.Header{"Content-Type": {"application/x-amz-json-1.1"}}, text}
}

// jsonError is a refusal that clients of both of AWS's JSON protocols understand.
func jsonError(status int, code, message string) reply {
	answer := jsonReply(status, map[string]string{"__type": code, "message": message})
	answer.header.Set("X-Amzn-Errortype", code)
	return answer
}
