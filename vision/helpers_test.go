package vision

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// screenshot loads a calculator, or a page of controls that Chromium drew.
func screenshot(name string) *Image {
	return must(Decode(must(os.ReadFile(filepath.Join("testdata", name+".png")))))
}

// button is the box of a button in the "buttons" screenshots at scale 1.
func button(column, row int) image.Rectangle {
	return image.Rect(0, 0, 88, 30).Add(image.Pt(8+101*column, 8+43*row))
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

func filled(r image.Rectangle, c color.RGBA) *Image {
	m := NewImage(r)
	for i := 0; i < len(m.Pix); i += pixelBytes {
		copy(m.Pix[i:], []byte{c.B, c.G, c.R})
	}
	return m
}

func noise(r image.Rectangle, seed byte) *Image {
	m := NewImage(r)
	must(rand.NewChaCha8([32]byte{seed}).Read(m.Pix))
	return m
}

func moved(m *Image, to image.Point) *Image {
	return &Image{Pix: m.Pix, Stride: m.Stride, Rect: m.atOrigin().Rect.Add(to)}
}

func pngOf(m image.Image) []byte {
	var file bytes.Buffer
	must(0, png.Encode(&file, m))
	return file.Bytes()
}

// label draws text on a plain ground.
func label(text string, ink, ground color.RGBA) *Image {
	face := must(opentype.NewFace(must(opentype.Parse(goregular.TTF)), &opentype.FaceOptions{Size: 15, DPI: 72}))
	canvas := image.NewRGBA(image.Rect(0, 0, 160, 30))
	for i := range area(canvas.Rect) {
		canvas.SetRGBA(i%160, i/160, ground)
	}
	(&font.Drawer{Dst: canvas, Src: image.NewUniform(ink), Face: face, Dot: fixed.P(10, 20)}).DrawString(text)
	return flatten(canvas)
}

func rgb(r, g, b uint8) color.RGBA { return color.RGBA{R: r, G: g, B: b, A: 0xff} }

var black, white = rgb(0, 0, 0), rgb(255, 255, 255)

func find(t *testing.T, template *Template, in *Image, o MatchOptions) (found []Match, best Match) {
	t.Helper()
	found, best, err := template.Find(t.Context(), in, o)
	if err != nil {
		t.Fatal(err)
	}
	return found, best
}
