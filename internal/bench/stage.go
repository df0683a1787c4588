package main

import (
	"bufio"
	"bytes"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/cuscript/cuscript/internal/desktop/headless"
	"github.com/cuscript/cuscript/runtime"
	"github.com/cuscript/cuscript/runtime/trace"
)

//go:embed files
var files embed.FS

// python is the interpreter that sees Debian's packages.
const python = "/usr/bin/python3"

// patience ends a program that hangs.
const patience = 2 * time.Minute

var screen = runtime.Box{W: 1920, H: 1080}

// stage is a private desktop, and a working folder that holds a copy of files.
type stage struct {
	settings
	ctx context.Context
	dir string
	env []string
}

// onStage gives a section a stage of its own, so that its figures do not depend
// on which others ran.
func onStage(ctx context.Context, settings settings, use section) error {
	dir, err := os.MkdirTemp("", "cuscript-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	inner, err := fs.Sub(files, "files")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, inner); err != nil {
		return err
	}
	private, err := headless.Start(ctx, headless.Options{Width: int(screen.W), Height: int(screen.H)})
	if err != nil {
		return err
	}
	defer private.Close()
	// The user's choice of policy must not apply, nor their traces be pushed out.
	env := slices.Concat(private.Env, []string{"CUSCRIPT_POLICY=", trace.StoreVariable + "=" + filepath.Join(dir, "traces")})
	return use(&stage{settings: settings, ctx: ctx, dir: dir, env: env})
}

func (s *stage) path(name string) string { return filepath.Join(s.dir, name) }

// command prepares a program that ends with ctx.
func (s *stage) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	// An interrupt lets it release its keys and remove its sockets.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 5*time.Second
	return cmd
}

// output runs a program, and times it from start to exit.
func (s *stage) output(program string, args ...string) (stdout []byte, seconds float64, err error) {
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	cmd := s.command(ctx, program, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	started := time.Now()
	stdout, err = cmd.Output()
	seconds = time.Since(started).Seconds()
	if err != nil {
		err = fmt.Errorf("%s %.200q: %w\n%.2000s%.2000s", filepath.Base(program), args, err, stdout, &stderr)
	}
	return stdout, seconds, err
}

// start runs a program until stop is called, and times it up to the first line
// that it prints.
func (s *stage) start(program string, args ...string) (stop func(), seconds float64, err error) {
	ctx, cancel := context.WithCancel(s.ctx)
	defer time.AfterFunc(patience, cancel).Stop()
	cmd := s.command(ctx, program, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stop = func() {
		cancel()
		_ = cmd.Wait()
	}
	stdout, err := cmd.StdoutPipe()
	started := time.Now()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = bufio.NewReader(stdout).ReadString('\n')
	}
	if err != nil {
		stop()
		return nil, 0, fmt.Errorf("%s %q did not come up: %w\n%.2000s", filepath.Base(program), args, err, &stderr)
	}
	return stop, time.Since(started).Seconds(), nil
}
