package luatext

import (
	"flag"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
	"pgregory.net/rapid"
)

// TestMain fixes the seed, so that a failure repeats; -rapid.seed overrides it.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func evaluate(t *rapid.T, source string) lua.LValue {
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	if err := state.DoString("return " + source); err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return state.Get(-1)
}

func TestQuotedTextReadsBack(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{`\`, `"`, "\r", "\n", "\x00", "1", "\xff", "\xe2\x82", "\ufffd", "\u2028"}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		quoted := Quote(text)
		if got := evaluate(t, quoted); got != lua.LString(text) || !utf8.ValidString(quoted) || strings.ContainsAny(quoted, "\r\n\u2028") {
			t.Fatalf("%q is written as %s, and read as %q", text, quoted, got)
		}
	})
}

func TestTableReadsBack(t *testing.T) {
	names := rapid.OneOf(rapid.String(), rapid.SampledFrom(reserved), rapid.StringMatching(`[a_1]{1,3}`))
	rapid.Check(t, func(t *rapid.T) {
		name, number := names.Draw(t, "name"), rapid.Float64().Draw(t, "number")
		source := Value(map[string]float64{name: number})
		if got := evaluate(t, source).(*lua.LTable).RawGetString(name); got != lua.LNumber(number) {
			t.Fatalf("%s holds %v under %q", source, got, name)
		}
	})
}

func TestValueKeepsFieldOrder(t *testing.T) {
	got := Value(struct {
		Role string `json:"role"`
		Name string `json:"name,omitempty"`
		End  []any  `json:"end"`
	}{Role: "<é>", End: []any{1.5, true, nil, struct{}{}}})
	if want := `{role = "<é>", ["end"] = {1.5, true, nil, {}}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
