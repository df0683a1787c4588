package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/term"

	"github.com/cuscript/cuscript/bindings"
	"github.com/cuscript/cuscript/runtime"
	"github.com/cuscript/cuscript/runtime/trace"
)

func TestMain(m *testing.M) {
	code, isChild := runtime.RunChild()
	if !isChild {
		code = m.Run()
	}
	os.Exit(code)
}

// start returns a session without a desktop, and a pipe that holds input.
func start(t *testing.T, input string) (session *runtime.Session, in, feed *os.File) {
	session, openErr := runtime.Open(runtime.Options{Ops: bindings.All(), Trace: runtime.TraceOff, Env: []string{}})
	in, feed, pipeErr := os.Pipe()
	_, writeErr := feed.WriteString(input)
	if err := errors.Join(openErr, pipeErr, writeErr); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		session.Close(nil)
		feed.Close()
		in.Close()
	})
	return session, in, feed
}

func TestPipe(t *testing.T) {
	for _, c := range []struct{ input, output, err string }{
		{input: "x = 20\n\nx + 1, 'a'\n{b = {x}}", output: "21\t\"a\"\n{b = {20}}\n"},
		{input: "\ufefffor i = 1, 2 do\r\n  print(i)\r\nend\r\n", output: "1\n2\n"},
		{input: "#[[a\n\nb]]\n", output: "4\n"},
		{input: "1\nerror('boom')\n2\n", output: "1\n", err: "boom"},
		{input: "print('open\n2\n", err: "repl:"},
		{input: "if true then\n", err: "`end` is missing"},
		{input: "secret('PIN')\n", err: "denied"},
	} {
		session, in, feed := start(t, c.input)
		feed.Close()
		var out strings.Builder
		err := Run(t.Context(), session, in, &out)
		if out.String() != c.output || (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
			t.Errorf("%q: got %q, %v", c.input, &out, err)
		}
	}
}

func TestStopEndsTheWaitForInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	silent := reader(func(string) (string, error) {
		cancel()
		<-t.Context().Done()
		return "", io.EOF
	})
	if _, err := silent.until(ctx, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestComplete(t *testing.T) {
	for text, want := range map[string]string{
		"double":                          "double_click",
		"x = uia.fi":                      "x = uia.find",
		"click{rol":                       "click{role",
		`click({name = "{", time`:         `click({name = "{", timeout`,
		"click{offset = {x = 1}, modi":    "click{offset = {x = 1}, modifiers",
		"click{x = posi":                  "click{x = position",
		"expect{name_c":                   "expect{name_contains",
		`expect{role = "button"}:to_be_v`: `expect{role = "button"}:to_be_visible`,
		`type_text("double`:               `type_text("double`,
		"zzz":                             "zzz",
	} {
		if got, _ := complete(bindings.All(), text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	if got, choices := complete(bindings.All(), "clipb"); got != "clipboard." || !slices.Equal(choices, []string{"clipboard.get", "clipboard.set"}) {
		t.Errorf("got %s and %q", got, choices)
	}
}

func TestHistory(t *testing.T) {
	store := filepath.Join(t.TempDir(), "store")
	t.Setenv(trace.StoreVariable, store)
	remember := loadHistory(term.NewTerminal(nil, "").History)
	for i := range 120 {
		remember(fmt.Sprintln(i))
	}
	for _, statement := range []string{"do\nend\n", " \n", "type_text(\n'hunter2'\n)\n", "fill{'PIN', 'hunter2'}\n"} {
		remember(statement)
	}

	later := term.NewTerminal(nil, "").History
	loadHistory(later)
	if later.Len() != 100 || later.At(0) != "end" || later.At(2) != "119" {
		t.Errorf("%d lines, the last being %q", later.Len(), later.At(0))
	}
	path := filepath.Join(store, "repl-history")
	data, _ := os.ReadFile(path)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || strings.Count(string(data), "\n") != 100 {
		t.Errorf("the file is %v, %v, with %q", info, err, data)
	}
}
