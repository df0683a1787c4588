package runtime

import (
	"context"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/cuscript/cuscript/internal/desktop"
)

// everywhere holds every screen, and nowhere holds nothing.
var everywhere, nowhere = image.Rect(-1<<20, -1<<20, 1<<20, 1<<20), image.Rectangle{}

// paintLog remembers where and when the screen was painted, so that waits wake
// on change and a click can tell that its target is at rest.
type paintLog struct {
	screen desktop.Screen
	stop   func()

	mutex sync.Mutex
	// paints runs from old to new. The first stands for all that is not known.
	paints []paint
	// added is closed, and replaced, when paints grows.
	added chan struct{}
	err   error
}

type paint struct {
	at  time.Time
	box image.Rectangle
}

const maxPaints = 1024

// start begins watching, if it has not begun.
func (p *paintLog) start() error {
	if p.stop != nil {
		return nil
	}
	watcher, err := p.screen.Watch()
	if err != nil {
		return err
	}
	p.paints, p.added = []paint{{time.Now(), everywhere}}, make(chan struct{})
	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	watching.Go(func() {
		for err := error(nil); err == nil; {
			var boxes []image.Rectangle
			boxes, err = watcher.Next(ctx)
			p.add(boxes, err)
		}
	})
	p.stop = func() {
		cancel()
		watching.Wait()
		watcher.Close()
	}
	return nil
}

func (p *paintLog) add(boxes []image.Rectangle, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now := time.Now()
	for _, box := range boxes {
		p.paints = append(p.paints, paint{now, box})
	}
	if len(p.paints) > maxPaints {
		p.paints = slices.Delete(p.paints, 0, len(p.paints)-maxPaints/2)
		p.paints[0].box = everywhere
	}
	p.err = err
	close(p.added)
	p.added = make(chan struct{})
}

func (p *paintLog) close() {
	if p.stop != nil {
		p.stop()
	}
}

// since returns the parts of area that were painted after t.
func (p *paintLog) since(t time.Time, area image.Rectangle) (boxes []image.Rectangle) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, paint := range slices.Backward(p.paints) {
		if paint.at.Before(t) {
			break
		}
		if paint.box.Overlaps(area) {
			boxes = append(boxes, paint.box.Intersect(area))
		}
	}
	return boxes
}

// await returns once something has been painted after t, or at the deadline.
func (p *paintLog) await(ctx context.Context, t, deadline time.Time) error {
	p.mutex.Lock()
	added, err, already := p.added, p.err, !p.paints[len(p.paints)-1].at.Before(t)
	p.mutex.Unlock()
	if err != nil || already {
		return err
	}
	select {
	case <-added:
	case <-time.After(time.Until(deadline)):
	case <-ctx.Done():
	}
	return ctx.Err()
}
