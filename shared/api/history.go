package api

import "time"

// The kinds of log line that make up the history. Each is the value of the line's field msg.
const (
	// LogChange is a write that elbsync made.
	LogChange = "change"
	// LogCall is somebody else's call to ELB about a resource that elbsync looks after, as CloudTrail told of it.
	LogCall = "call"
	// LogPause and LogResume are the start and the end of a pause. They have no resource.
	LogPause  = "pause"
	LogResume = "resume"
)

// HistoryEntry is a line of the functions' logs that tells of a change.
type HistoryEntry struct {
	Time time.Time `json:"time"`
	// Kind is LogChange, LogCall, LogPause or LogResume.
	Kind string `json:"msg"`
	// Action is the AWS operation's name.
	Action string `json:"action,omitempty"`
	// Resource is what was written to, and Owner is the ARN of the tagged resource that it belongs to.
	Resource string `json:"resource,omitempty"`
	Owner    string `json:"owner,omitempty"`
	Detail   string `json:"detail,omitempty"`
	// Instances holds the ids of the instances whose targets changed, which Detail may give only as addresses.
	Instances []string `json:"instances,omitempty"`
	// Cause says why, in words.
	Cause string `json:"cause,omitempty"`
	// Actor is the ARN of whoever made the call behind the change, if CloudTrail says.
	Actor string `json:"actor,omitempty"`
}
