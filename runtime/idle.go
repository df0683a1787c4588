package runtime

import (
	"image"
	"time"

	"github.com/cuscript/cuscript/vision"
)

// UntilIdle waits until nothing but a caret has changed in scope for quiet.
func (c *Call) UntilIdle(scope Scope, quiet Seconds, timeout *Seconds) error {
	var calm, earlier *vision.Image
	var since time.Time
	var moving image.Rectangle
	return c.Until(timeout, Label("a still screen"), func() error {
		v, err := c.view()
		if err != nil {
			return err
		}
		now, _, err := v.pixels(scope)
		if err != nil {
			return err
		}
		changed := now.Rect
		if calm != nil && calm.Rect == now.Rect {
			changed = vision.Diff(calm, now, 0).Box
		}
		// A block caret is told by its going back to how it was.
		blinked := earlier != nil && earlier.Rect == now.Rect && fitsIn(changed, blockCaret) && vision.Diff(earlier, now, 0).Pixels == 0
		if !fitsIn(changed, lineCaret) && !blinked {
			earlier, calm, since, moving = calm, now.Clone(), time.Now(), changed
		} else if time.Since(since) >= quiet.Duration() {
			return nil
		}
		unmet := Unmetf("it kept changing").WithHint("give a region that leaves out what keeps moving")
		unmet.Details = func() []string { return []string{"last in " + BoxOf(moving).String()} }
		unmet.pixelsOnly, unmet.wakeAt = true, since.Add(quiet.Duration())
		return unmet
	})
}

// The largest carets, at twice the usual scale.
var lineCaret, blockCaret = image.Pt(4, 100), image.Pt(24, 48)

func fitsIn(box image.Rectangle, size image.Point) bool {
	return box.Dx() <= size.X && box.Dy() <= size.Y
}
