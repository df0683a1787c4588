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

// Tesseract spends most of an engine's start on sorting a table of look-alike
// letters, which its neural network never consults, and has no setting to skip
// it. This empty tesseract::UnicharAmbigs::LoadUniversal takes the place of the
// library's. Where the linker does not allow that, engines only start slower.
void _ZN9tesseract13UnicharAmbigs13LoadUniversalERKNS_10UNICHARSETEPS1_(void) {}
*/
import "C"

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/otiai10/gosseract/v2"
)

func ocrEngine() string { return "libtesseract " + gosseract.Version() }

// effortOfStarting is how many characters take as long to read as an engine takes to start.
const effortOfStarting = 60

// engine is libtesseract with one language loaded.
type engine struct {
	client   *gosseract.Client
	language string
}

// starting is held while an engine loads. gosseract swaps the process's stderr
// for that time, and two swaps at once would never be undone.
var starting sync.Mutex

func startEngine(language string) (*engine, error) {
	starting.Lock()
	defer starting.Unlock()
	e := &engine{client: gosseract.NewClient(), language: language}
	e.client.Languages = []string{language}
	e.client.Variables[gosseract.DEBUG_FILE] = os.DevNull
	for name, value := range engineSettings() {
		e.client.Variables[gosseract.SettableVariable(name)] = value
	}
	// The pack is loaded by the first read.
	if _, err := e.read(context.Background(), newPlane(8, 8)); err != nil {
		e.close()
		return nil, missingPack(language)
	}
	return e, nil
}

func (e *engine) close() { e.client.Close() }

func (e *engine) read(_ context.Context, line plane) ([]Span, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	C.forbid_openmp_threads()

	var boxes []gosseract.BoundingBox
	err := e.client.SetImageFromBytes(line.pgm())
	if err == nil {
		boxes, err = e.client.GetBoundingBoxes(gosseract.RIL_WORD)
	}
	if err != nil {
		return nil, fmt.Errorf("libtesseract failed (%w); reinstall it and its language packs", err)
	}
	words := make([]Span, len(boxes))
	for i, box := range boxes {
		words[i] = Span{Text: strings.TrimSpace(box.Word), Box: box.Box, Confidence: float64(int(box.Confidence)) / 100}
	}
	return words, nil
}

func installedPacks() ([]string, error) {
	// Listing loads the default pack, and complains on stderr if it is missing.
	e, err := startEngine(defaultLanguage)
	if err != nil {
		return nil, err
	}
	e.close()
	starting.Lock()
	defer starting.Unlock()
	return gosseract.GetAvailableLanguages()
}
