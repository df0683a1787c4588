// Package doctor tries each piece that cuscript needs, and says how to get those that are missing.
package doctor

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/headless"
	"github.com/cuscript/cuscript/internal/desktop/local"
	"github.com/cuscript/cuscript/runtime"
	"github.com/cuscript/cuscript/vision"
)

// Run writes a line for each piece, and fails if any is missing. A machine
// with no desktop of its own is in order if it can start a private one.
func Run(ctx context.Context, out io.Writer) error {
	r := report{out: out}
	for _, program := range headless.Programs {
		path, err := exec.LookPath(program.Name)
		if err != nil {
			err = &desktop.MissingError{Cause: "not installed; --headless needs it", Fix: "sudo apt-get install " + program.Package}
		}
		r.line(program.Name, path, err)
	}
	if r.missing == 0 {
		private, err := headless.Start(ctx, headless.Options{})
		if r.line("private desktop", "starts", err); err == nil {
			private.Close()
		}
	}
	r.checkOwnDesktop(ctx, r.missing == 0)
	r.checkOCR()
	if r.missing > 0 {
		return runtime.Errorf(runtime.Missing, "%d missing", r.missing)
	}
	return nil
}

type report struct {
	out     io.Writer
	missing int
}

func (r *report) line(piece, found string, err error) {
	failed := runtime.AsError(err)
	if failed == nil {
		fmt.Fprintf(r.out, "ok       %s: %s\n", piece, found)
		return
	}
	r.missing++
	fmt.Fprintf(r.out, "MISSING  %s: %s\n", piece, failed.Message)
	if failed.Hint != "" {
		fmt.Fprintf(r.out, "         fix: %s\n", failed.Hint)
	}
}

func (r *report) checkOwnDesktop(ctx context.Context, hasPrivate bool) {
	env := desktop.Env(os.Environ())
	desk, err := local.Open(env)
	if err != nil && hasPrivate && env.Get("DISPLAY") == "" && env.Get("WAYLAND_DISPLAY") == "" {
		fmt.Fprintln(r.out, "none     display: DISPLAY is not set, so run with --headless")
		return
	} else if err != nil {
		r.line("display", "", err)
		return
	}
	defer desk.Close()
	screen, err := desk.Screen.Bounds()
	r.line("display", fmt.Sprintf("%s, %dx%d", env.Get("DISPLAY"), screen.Dx(), screen.Dy()), err)
	ctx, cancel := context.WithTimeout(ctx, runtime.DefaultTimeout.Duration())
	defer cancel()
	r.line("accessibility", "answers", desk.Accessibility.Check(ctx))
}

func (r *report) checkOCR() {
	languages, err := vision.Languages()
	if err == nil && !slices.Contains(languages, "eng") {
		err = &vision.MissingError{Cause: "the English language pack is not installed", Fix: "sudo apt-get install tesseract-ocr-eng"}
	}
	r.line("OCR", strings.Join(languages, ", "), err)
}
