//go:build native

package vision

/*
#cgo linux LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>

// Tesseract asks OpenMP for four threads by name, so only forbidding parallel
// regions restrains it. The setting belongs to the calling thread.
static void forbid_openmp_threads(void) {
	void (*set_levels)(int) = dlsym(RTLD_DEFAULT, "omp_set_max_active_levels");
	if (set_levels) set_levels(0);
}
*/
import "C"

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/otiai10/gosseract/v2"
	"golang.org/x/sync/errgroup"
)

func ocrEngine() string { return "libtesseract " + gosseract.Version() }

// recogniser reads lines of text with warm libtesseract engines. The zero value is ready.
type recogniser struct {
	checked sync.Map // the packs known to be installed

	mu   sync.Mutex
	idle []*engine // the most recently used last
}

type engine struct {
	client   *gosseract.Client
	language string
}

// linesWorthAnEngine is how many lines take about as long as starting an engine.
const linesWorthAnEngine = 8

// recognise returns the words of each line.
func (r *recogniser) recognise(ctx context.Context, language string, lines []plane) ([][]Span, error) {
	words := make([][]Span, len(lines))
	var taken atomic.Int64
	var group errgroup.Group
	for range min(runtime.GOMAXPROCS(0), maxEngines, 1+len(lines)/linesWorthAnEngine) {
		group.Go(func() error {
			e, err := r.borrow(language)
			if err != nil {
				return err
			}
			defer r.giveBack(e)
			for i := int(taken.Add(1)) - 1; i < len(lines) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				if words[i], err = e.read(lines[i]); err != nil {
					return fmt.Errorf("libtesseract failed (%w); reinstall it and its language packs", err)
				}
			}
			return ctx.Err()
		})
	}
	return words, group.Wait()
}

// check returns a MissingError unless every pack of the language is installed.
// It tries each alone, because Tesseract is content if any one of them loads.
func (r *recogniser) check(language string) error {
	for name := range strings.SplitSeq(language, "+") {
		if _, ok := r.checked.Load(name); ok {
			continue
		}
		e, err := r.borrow(name)
		if err != nil {
			return err
		}
		r.giveBack(e)
		r.checked.Store(name, true)
	}
	return nil
}

func (r *recogniser) borrow(language string) (*engine, error) {
	r.mu.Lock()
	if i := slices.IndexFunc(r.idle, func(e *engine) bool { return e.language == language }); i >= 0 {
		defer r.mu.Unlock()
		e := r.idle[i]
		r.idle = slices.Delete(r.idle, i, i+1)
		return e, nil
	}
	r.mu.Unlock()
	return startEngine(language)
}

func (r *recogniser) giveBack(e *engine) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.idle = append(r.idle, e); len(r.idle) > maxEngines {
		r.idle[0].client.Close()
		r.idle = slices.Delete(r.idle, 0, 1)
	}
}

func (r *recogniser) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.idle {
		e.client.Close()
	}
	r.idle = nil
}

// starting is held while an engine loads. gosseract swaps the process's stderr
// for that time, and two swaps at once would never be undone.
var starting sync.Mutex

func startEngine(language string) (*engine, error) {
	starting.Lock()
	defer starting.Unlock()
	e := &engine{client: gosseract.NewClient(), language: language}
	e.client.Languages = []string{language}
	e.client.Variables = map[gosseract.SettableVariable]string{
		"tessedit_pageseg_mode": "13", // one raw line
		"tessedit_do_invert":    "0",
		gosseract.DEBUG_FILE:    os.DevNull,
	}
	// The pack is loaded by the first read.
	if _, err := e.read(newPlane(8, 8)); err != nil {
		e.client.Close()
		return nil, missingPack(language)
	}
	return e, nil
}

func (e *engine) read(line plane) ([]Span, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	C.forbid_openmp_threads()

	pgm := append(fmt.Appendf(nil, "P5 %d %d 255\n", line.w, line.h), line.pix...)
	if err := e.client.SetImageFromBytes(pgm); err != nil {
		return nil, err
	}
	boxes, err := e.client.GetBoundingBoxes(gosseract.RIL_WORD)
	words := make([]Span, len(boxes))
	for i, box := range boxes {
		words[i] = Span{Text: strings.TrimSpace(box.Word), Box: box.Box, Confidence: float64(int(box.Confidence)) / 100}
	}
	return words, err
}

func installedPacks() ([]string, error) {
	// Listing loads the default pack, and complains on stderr if it is missing.
	e, err := startEngine(defaultLanguage)
	if err != nil {
		return nil, err
	}
	e.client.Close()
	starting.Lock()
	defer starting.Unlock()
	return gosseract.GetAvailableLanguages()
}
