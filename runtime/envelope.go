package runtime

import "encoding/json"

// Envelope is how the command line and MCP report one call.
type Envelope struct {
	OK     bool            `json:"ok"`
	Op     string          `json:"op"`
	Result json.RawMessage `json:"result,omitempty"`
	Notes  []string        `json:"notes,omitempty"`
	Error  *Error          `json:"error,omitempty"`
}

// Wrap reports a call's outcome.
func Wrap(op string, reply Reply, err error) Envelope {
	if err != nil {
		return Envelope{Op: op, Notes: reply.Notes, Error: AsError(err)}
	}
	return Envelope{OK: true, Op: op, Result: reply.Result, Notes: reply.Notes}
}
