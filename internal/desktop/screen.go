package desktop

import (
	"context"
	"image"
)

// Screen reads pixels.
type Screen interface {
	// Bounds is the smallest rectangle that holds every monitor.
	Bounds() (image.Rectangle, error)
	Monitors() ([]Monitor, error)
	// Capture reads area, which must lie within Bounds. The frame belongs to
	// the driver: the caller may write to it, and it is valid until the next
	// Capture.
	Capture(area image.Rectangle) (*Frame, error)
	// Watch collects what is painted from now on. It costs nothing while the
	// screen is still.
	Watch() (Watcher, error)
	// Outline draws a frame around box, above all windows and transparent to
	// input, until remove is called.
	Outline(box image.Rectangle) (remove func(), err error)
}

// Watcher reports painting.
type Watcher interface {
	// Next blocks until something has been painted since the previous call,
	// and returns where. Painted pixels need not have changed. When ctx ends
	// first it returns ctx.Err() and loses nothing.
	Next(ctx context.Context) ([]image.Rectangle, error)
	Close()
}

// Frame holds four bytes a pixel: blue, green, red and one without meaning.
// Pix starts at Rect.Min, and Rect is in screen coordinates.
type Frame struct {
	Pix    []byte
	Stride int
	Rect   image.Rectangle
}

// Monitor is one display.
type Monitor struct {
	Name    string
	Box     image.Rectangle
	Primary bool
}
