package mcp

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/cuscript/cuscript/internal/shape"
	"github.com/cuscript/cuscript/runtime"
)

const stepDoc = `Does exactly one step on the desktop, under the user's policy.
Give {"op": "click", "args": {"role": "button", "name": "OK"}}, or {"lua": "click{name = 'OK'}"}: Lua that acts at most once, and whose globals persist.
A target is found by ref, by role and name, by text (OCR), by image, or by x and y in screen pixels. It is waited for, so never sleep. Several matches are an error that lists them.
`

type stepArgs struct {
	Op   string         `json:"op,omitempty"`
	Args map[string]any `json:"args,omitempty"`
	Lua  string         `json:"lua,omitempty"`
}

func stepSchema(ops []*runtime.Op) *jsonschema.Schema {
	names := make([]any, len(ops))
	for i, op := range ops {
		names[i] = op.Name
	}
	return &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{
		"op":   {Type: "string", Enum: names, Description: "The primitive."},
		"args": {Type: "object", Description: "The primitive's arguments, by name."},
		"lua":  {Type: "string", Description: "Lua to run instead of op. An expression's value is returned."},
	}}
}

func (t tools) runStep(ctx context.Context, raw any) *sdk.CallToolResult {
	var args stepArgs
	if err := shape.Decode(raw, &args); err != nil || (args.Op == "") == (args.Lua == "") || args.Lua != "" && args.Args != nil {
		refusal := runtime.Errorf(runtime.BadInput, "give either op with args, or lua")
		if err != nil && raw != nil {
			refusal.Message = err.Error()
		}
		refusal = refusal.WithHint(`send one step at a time, such as {"op": "click", "args": {"name": "OK"}}`)
		return respond(step{Envelope: runtime.Wrap("run_step", runtime.Reply{}, refusal)}, nil)
	}
	if args.Op != "" {
		reply, err := t.session.Call(ctx, args.Op, args.Args)
		return respond(step{Envelope: runtime.Wrap(args.Op, reply, err)}, reply.Images)
	}

	var printed boundedText
	outcome, err := t.session.Run(ctx, runtime.Lua{Name: "step", Source: args.Lua, Output: &printed, Interactive: true, OneAction: true})
	reply := runtime.Reply{Notes: outcome.Notes}
	if len(outcome.Values) == 1 {
		reply.Result, _ = json.Marshal(outcome.Values[0])
	} else if len(outcome.Values) > 1 {
		reply.Result, _ = json.Marshal(outcome.Values)
	}
	envelope := runtime.Wrap("lua", reply, err)
	if failed := envelope.Error; failed != nil {
		hint := failed.Hint
		failed.Hint = ""
		failed.Message, failed.Hint = failed.Error(), hint
	}
	return respond(step{envelope, printed.String()}, outcome.Images)
}

// boundedText keeps the start of what is written.
type boundedText struct {
	text strings.Builder
	cut  bool
}

func (b *boundedText) Write(data []byte) (int, error) {
	room := maxReply/2 - b.text.Len()
	b.cut = b.cut || len(data) > room
	b.text.Write(data[:min(len(data), room)])
	return len(data), nil
}

func (b *boundedText) String() string {
	if b.cut {
		return strings.ToValidUTF8(b.text.String(), "") + "\n(the rest was cut; print less)"
	}
	return b.text.String()
}
