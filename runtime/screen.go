package runtime

import (
	"bytes"
	"image"
	"time"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/vision"
)

// Screen returns the box around all monitors.
func (c *Call) Screen() (image.Rectangle, error) { return c.s.desk.Screen.Bounds() }

// Monitors lists the displays.
func (c *Call) Monitors() ([]desktop.Monitor, error) { return c.s.desk.Screen.Monitors() }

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
