package shape

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
)

type side string

func (*side) Choices() []string { return []string{"left", "right"} }

type span struct {
	From int `json:"from" doc:"The start."`
	To   int `json:"to,omitempty"`
}

func (*span) Also() string { return "integer" }

func (*span) Rewrite(value any) any {
	if from, ok := value.(float64); ok {
		return map[string]any{"from": from}
	}
	return value
}

func (s *span) Check() error {
	if s.To != 0 && s.To < s.From {
		return errors.New("it runs backwards")
	}
	return nil
}

type common struct {
	Timeout *float64 `json:"timeout,omitempty" min:"0"`
}

type sample struct {
	common
	Name   string          `json:"name,omitempty"`
	Count  int             `json:"count,omitempty" min:"1"`
	Level  uint8           `json:"level,omitempty"`
	On     bool            `json:"on,omitempty"`
	Side   side            `json:"side,omitempty"`
	Spans  []span          `json:"spans,omitempty"`
	Env    map[side]string `json:"env,omitempty"`
	Extra  any             `json:"extra,omitempty"`
	Within *sample         `json:"within,omitempty"`
	Hidden string          `json:"-"`
}

// decodeJSON returns what text decodes to, as JSON again.
func decodeJSON(text string) (string, error) {
	var value any
	var into sample
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return "", err
	}
	if err := Decode(value, &into); err != nil {
		return "", err
	}
	data, _ := json.Marshal(into)
	return string(data), nil
}

func TestDecode(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:                           `{}`,
		`{"name": null, "timeout": 0}`: `{"timeout":0}`,
		`{"name": 10000000, "count": " 2", "on": "True"}`: `{"name":"10000000","count":2,"on":true}`,
		`{"side": "LEFT", "spans": 3}`:                    `{"side":"left","spans":[{"from":3}]}`,
		`{"env": {"a": 1}, "extra": [1], "within": []}`:   `{"env":{"a":"1"},"extra":[1],"within":{}}`,
	} {
		if got, err := decodeJSON(text); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestErrorsNameTheArgument(t *testing.T) {
	for text, want := range map[string]string{
		`"a"`:                               `the argument must be a table, not "a"`,
		`{"within": {"timout": 1}}`:         `within: no option "timout"; closest is "timeout"`,
		`{"name": {}}`:                      "name must be text, not a table",
		`{"count": 1.5}`:                    "count must be a whole number, not 1.5",
		`{"count": 0}`:                      "count must be at least 1, not 0",
		`{"timeout": -1}`:                   "timeout must be at least 0, not -1",
		`{"timeout": "NaN"}`:                `timeout must be a number, not "NaN"`,
		`{"timeout": "Inf"}`:                "timeout is too large: +Inf",
		`{"level": -1}`:                     "level is out of range: -1",
		`{"level": 256}`:                    "level is out of range: 256",
		`{"on": 1}`:                         "on must be true or false, not 1",
		`{"side": "up"}`:                    `side must be one of left, right, not "up"`,
		`{"spans": [1, {}]}`:                `spans[2]: "from" is missing: The start.`,
		`{"spans": [null]}`:                 "spans[1] must be a table, not nil",
		`{"spans": [{"from": 2, "to": 1}]}`: "spans[1]: it runs backwards",

		strings.Repeat(`{"within": `, 40) + "{}" + strings.Repeat("}", 40): "the arguments nest more than 32 deep",
	} {
		if got, err := decodeJSON(text); err == nil || err.Error() != want {
			t.Errorf("%.80s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestOf(t *testing.T) {
	s := Of(reflect.TypeFor[*sample]())
	timeout, spans := s.Field("timeout"), s.Field("spans").Shape
	if timeout.From != reflect.TypeFor[common]() || timeout.Required || timeout.Shape.Kind != Number || *timeout.Min != 0 {
		t.Errorf("the embedded field is %+v", timeout)
	}
	if spans.Kind != List || spans.Elem.Also != "integer" || !spans.Elem.Field("from").Required {
		t.Errorf("the list is %+v of %+v", spans, spans.Elem)
	}
	if s.Field("within").Shape != s || len(s.Fields) != 10 {
		t.Errorf("the fields are %+v", s.Fields)
	}
}

// What is accepted must be accepted again, unchanged.
func FuzzDecode(f *testing.F) {
	f.Add(`{"name": 1, "count": "2", "level": 3, "on": true, "side": "left", "timeout": 0.5}`)
	f.Add(`{"spans": [1, {"from": 2, "to": 3}], "env": {"a": "b"}, "extra": {"a": null}, "within": {"within": []}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if once, err := decodeJSON(text); err == nil {
			if twice, err := decodeJSON(once); err != nil || twice != once {
				t.Fatalf("%s gives %s, and then %s, %v", text, once, twice, err)
			}
		}
	})
}
