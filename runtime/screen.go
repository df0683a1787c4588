package runtime

import (
	"bytes"
	"image"
	"slices"
	"time"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/runtime/trace"
	"github.com/cuscript/cuscript/vision"
)

// Screen returns the box around all monitors.
func (c *Call) Screen() (image.Rectangle, error) { return c.s.desk.Screen.Bounds() }

// Monitors lists the displays.
func (c *Call) Monitors() ([]desktop.Monitor, error) { return c.s.desk.Screen.Monitors() }

// Capture reads the on-screen part of box, with all that the policy withholds
// blanked. The image is valid until the next capture.
func (c *Call) Capture(box image.Rectangle) (*vision.Image, error) { return c.s.capture(box, nil) }

// capture takes the windows as listed just before, if the caller has them.
func (s *Session) capture(box image.Rectangle, before stack) (*vision.Image, error) {
	return s.captureFor(false, box, before)
}

func (s *Session) captureFor(forTrace bool, box image.Rectangle, before stack) (*vision.Image, error) {
	screen, err := s.desk.Screen.Bounds()
	if err != nil {
		return nil, err
	}
	if !box.Overlaps(screen) {
		return nil, Errorf(BadInput, "%v is off the screen %v", BoxOf(box), BoxOf(screen)).WithHint("boxes are {x, y, w, h} in screen pixels")
	}
	// A window may open, close or move meanwhile, so it is blanked where it was
	// before and where it is after.
	guarded := s.policy.HidesWindows() || len(s.exposures) > 0
	if before == nil && guarded {
		if before, err = s.stack(); err != nil {
			return nil, err
		}
	}
	frame, err := s.desk.Screen.Capture(box.Intersect(screen))
	if err != nil {
		return nil, err
	}
	withheld := s.outsideRegions(frame.Rect)
	if guarded {
		after, err := s.stack()
		if err != nil {
			return nil, err
		}
		withheld = slices.Concat(withheld, before.hidden(), after.hidden(), s.exposed(after, forTrace))
	}
	picture := (*vision.Image)(frame)
	for _, part := range withheld {
		picture.Blank(part)
	}
	return picture, nil
}

// outsideRegions returns the parts of box that the policy's regions leave out.
func (s *Session) outsideRegions(box image.Rectangle) []image.Rectangle {
	regions, limited := s.policy.Regions()
	if !limited {
		return nil
	}
	outside := []image.Rectangle{box}
	for _, region := range regions {
		outside = subtract(outside, region)
	}
	return outside
}

func (s *Session) touchesRegions(box image.Rectangle) bool {
	regions, limited := s.policy.Regions()
	return !limited || slices.ContainsFunc(regions, box.Overlaps)
}

// snapshot adds part of the screen to the trace. Failing to is no reason to
// fail the call.
func (s *Session) snapshot(box image.Rectangle) *trace.Screenshot {
	if box.Empty() || !s.trace.WantsScreenshots() {
		return nil
	}
	frame, err := s.captureFor(true, box, nil)
	if err != nil {
		return nil
	}
	return s.trace.Screenshot(frame)
}

// Bounds returns the part of the screen that a scope names: its region, else
// its windows, or the whole screen if it has no key.
func (c *Call) Bounds(scope Scope) (image.Rectangle, error) {
	box := everywhere
	if scope.Region != nil {
		box = scope.Region.Rect()
	}
	if scope.Window == "" && scope.App == "" {
		return box, nil
	}
	v, err := c.view()
	if err != nil {
		return box, err
	}
	w, err := v.window(scope)
	if err == nil && !w.Showing {
		err = Unmetf("%s is minimised or on another workspace", w).WithHint("show it with windows.focus")
	}
	return box.Intersect(w.Box), err
}

// Picture is a saved image.
type Picture struct {
	Path   string `json:"path,omitempty" doc:"The PNG file. Absent when the image is in an MCP reply."`
	Width  int    `json:"width" doc:"In pixels."`
	Height int    `json:"height" doc:"In pixels."`
	Box    Box    `json:"box" doc:"The part of the screen, or of the source image, that it shows."`
}

// Save writes an image as PNG. Without an output it gets a new name in the
// policy's folder for writing.
func (c *Call) Save(picture *vision.Image, output OutputPath) (Picture, error) {
	saved := Picture{Width: picture.Rect.Dx(), Height: picture.Rect.Dy(), Box: BoxOf(picture.Rect)}
	var png bytes.Buffer
	if err := vision.EncodePNG(&png, picture); err != nil {
		return saved, err
	}
	if output == "" && c.s.options.InlineImages {
		c.reply.Images = append(c.reply.Images, png.Bytes())
		return saved, nil
	}
	if output == "" {
		output = c.Output(c.op.Name + time.Now().Format("-20060102-150405.000000") + ".png")
	}
	var err error
	saved.Path, err = c.WriteFile(output, png.Bytes(), false)
	return saved, err
}

// Outline frames box on the screen for a while.
func (c *Call) Outline(box image.Rectangle, duration Seconds) error {
	if err := c.act(box, nowhere); err != nil {
		return err
	}
	remove, err := c.s.desk.Screen.Outline(box)
	if err != nil {
		return err
	}
	defer remove()
	return c.Sleep(duration)
}
