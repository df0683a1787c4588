// Package repl runs Lua a line at a time.
package repl

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/cuscript/cuscript/internal/luatext"
	"github.com/cuscript/cuscript/runtime"
	"github.com/cuscript/cuscript/runtime/luaworker"
)

// Run reads lines until the input ends. On a terminal Ctrl+C stops the line
// that is running; from a pipe, the first error ends the session.
func Run(ctx context.Context, session *runtime.Session, in *os.File, out io.Writer) error {
	read, remember := pipeReader(in), func(string) {}
	state, err := term.GetState(int(in.Fd()))
	isTerminal := err == nil
	if isTerminal {
		// A signal may end the session in the middle of a raw read.
		defer func() { _ = term.Restore(int(in.Fd()), state) }()
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		read, remember = terminalReader(session, in, out)
		fmt.Fprintln(out, "Tab completes, and Ctrl+D leaves. Try: windows.list()")
	}
	for pending := ""; ; {
		prompt := "> "
		if pending != "" {
			prompt = ">> "
		}
		line, err := read.until(ctx, prompt)
		if errors.Is(err, io.EOF) && (pending == "" || isTerminal) {
			return nil
		} else if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		source := pending + line + "\n"
		if pending = ""; err == nil && luaworker.IsUnfinished(source) {
			pending = source
			continue
		}
		remember(source)
		if err := evaluate(ctx, session, source, out); err != nil && !isTerminal {
			return err
		} else if err != nil {
			fmt.Fprintln(out, err)
		}
	}
}

func evaluate(ctx context.Context, session *runtime.Session, source string, out io.Writer) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	outcome, err := session.Run(ctx, runtime.Lua{Name: "repl", Source: source, Output: out, Interactive: true})
	for _, note := range outcome.Notes {
		fmt.Fprintln(out, "note:", note)
	}
	values := make([]string, len(outcome.Values))
	for i, value := range outcome.Values {
		values[i] = luatext.Value(value)
	}
	if len(values) > 0 {
		fmt.Fprintln(out, strings.Join(values, "\t"))
	}
	return err
}

// reader shows a prompt, and returns the next line.
type reader func(prompt string) (string, error)

// until gives up when ctx ends. The read itself cannot be interrupted, and is left behind.
func (read reader) until(ctx context.Context, prompt string) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = read(prompt)
		done <- err
	}()
	select {
	case err := <-done:
		return line, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func pipeReader(in io.Reader) reader {
	lines := bufio.NewReader(in)
	return func(string) (string, error) {
		line, err := lines.ReadString('\n')
		if line != "" {
			err = nil
		}
		return strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), "\r\n"), err
	}
}

func terminalReader(session *runtime.Session, in *os.File, out io.Writer) (read reader, remember func(string)) {
	terminal := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, out}, "")
	remember = loadHistory(terminal.History)
	terminal.AutoCompleteCallback = func(line string, at int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		before, choices := complete(session.Ops(), line[:at])
		if len(choices) > 1 && before == line[:at] {
			fmt.Fprintln(terminal, strings.Join(choices, "  "))
		}
		return before + line[at:], len(before), true
	}
	return func(prompt string) (string, error) {
		// Raw only while reading, so that Ctrl+C is a signal while a line runs.
		state, err := term.MakeRaw(int(in.Fd()))
		if err != nil {
			return "", err
		}
		if width, height, err := term.GetSize(int(in.Fd())); err == nil && width > 0 {
			_ = terminal.SetSize(width, height)
		}
		terminal.SetPrompt(prompt)
		line, err := terminal.ReadLine()
		return line, errors.Join(err, term.Restore(int(in.Fd()), state))
	}, remember
}
