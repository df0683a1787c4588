package bindings

import (
	"fmt"
	"image"

	"github.com/cuscript/cuscript/runtime"
	"github.com/cuscript/cuscript/vision"
)

type screenshotArgs struct {
	Output runtime.OutputPath `json:"output,omitempty" doc:"The PNG file; by default a new one in cuscript-out."`
	runtime.Scope
	Monitor int `json:"monitor,omitempty" doc:"Only this monitor, as numbered by monitors." min:"1"`
}

var _ = declare(runtime.Op{
	Name: "screenshot", Kind: runtime.Look, Main: []string{"output"},
	Doc:     "Saves a picture of the whole screen, or of a window, region or monitor.",
	Example: `screenshot{output = "cuscript-out/editor.png", window = "Mousepad"}`,
}, func(c *runtime.Call, args screenshotArgs) (runtime.Picture, error) {
	box, err := c.Bounds(args.Scope)
	if err != nil {
		return runtime.Picture{}, err
	}
	if args.Monitor > 0 {
		all, err := c.Monitors()
		if err != nil {
			return runtime.Picture{}, err
		} else if args.Monitor > len(all) {
			return runtime.Picture{}, runtime.Errorf(runtime.BadInput, "monitor is %d, but there are %d", args.Monitor, len(all))
		}
		box = box.Intersect(all[args.Monitor-1].Box)
	}
	return saveScreen(c, box, args.Output)
})

func saveScreen(c *runtime.Call, box image.Rectangle, output runtime.OutputPath) (runtime.Picture, error) {
	picture, err := c.Capture(box)
	if err != nil {
		return runtime.Picture{}, err
	}
	return c.Save(picture, output)
}

type cropArgs struct {
	Image  runtime.InputPath  `json:"image" doc:"The image file."`
	Region runtime.Box        `json:"region" doc:"The part to keep."`
	Output runtime.OutputPath `json:"output,omitempty" doc:"The PNG file; by default a new one in cuscript-out."`
}

func (cropArgs) Offline() bool { return true }

var _ = declare(runtime.Op{
	Name: "crop", Kind: runtime.Look, Main: []string{"image"},
	Doc:     "Saves part of an image file.",
	Example: `crop{"screen.png", region = {10, 20, 80, 40}, output = "cuscript-out/ok.png"}`,
}, func(c *runtime.Call, args cropArgs) (runtime.Picture, error) {
	part, err := readPart(c, args.Image, runtime.Scope{Region: &args.Region})
	if err != nil {
		return runtime.Picture{}, err
	}
	return c.Save(part, args.Output)
})

// readPart reads an image file, or the region of it that scope gives.
func readPart(c *runtime.Call, path runtime.InputPath, scope runtime.Scope) (*vision.Image, error) {
	if scope.Window != "" || scope.App != "" {
		return nil, runtime.Errorf(runtime.BadInput, "window and app are about the screen, and do not go with image")
	}
	picture, err := c.ReadImage(path)
	if err != nil || scope.Region == nil {
		return picture, err
	}
	if !scope.Region.Rect().Overlaps(picture.Rect) {
		return nil, runtime.Errorf(runtime.BadInput, "the region %v is outside the image %v", scope.Region, runtime.BoxOf(picture.Rect))
	}
	return picture.Sub(scope.Region.Rect()), nil
}

// Color is a pixel's colour.
type Color struct {
	R   uint8  `json:"r" doc:"Red, 0 to 255."`
	G   uint8  `json:"g" doc:"Green."`
	B   uint8  `json:"b" doc:"Blue."`
	Hex string `json:"hex" doc:"As #rrggbb."`
}

var _ = declare(runtime.Op{
	Name: "pixel", Kind: runtime.Look, Main: []string{"x", "y"},
	Doc: "Returns the colour of a point on the screen.", Example: `pixel{x = 40, y = 12}.hex`,
}, func(c *runtime.Call, at runtime.Point) (Color, error) {
	picture, err := c.Capture(image.Rect(0, 0, 1, 1).Add(at.Pt()))
	if err != nil {
		return Color{}, err
	}
	r, g, b := picture.RGB(int(at.X), int(at.Y))
	return Color{r, g, b, fmt.Sprintf("#%02x%02x%02x", r, g, b)}, nil
})

// Monitor is one display.
type Monitor struct {
	Name    string      `json:"name" doc:"The system's name for it."`
	Box     runtime.Box `json:"box" doc:"Its part of the screen."`
	Primary bool        `json:"primary" doc:"Whether it is the main one."`
}

var _ = declare(runtime.Op{
	Name: "monitors", Kind: runtime.Look, Doc: "Lists the displays.", Example: `monitors()[1].box.w`,
}, func(c *runtime.Call, _ nothing) (monitors []Monitor, err error) {
	all, err := c.Monitors()
	for _, m := range all {
		monitors = append(monitors, Monitor{m.Name, runtime.BoxOf(m.Box), m.Primary})
	}
	return monitors, err
})
