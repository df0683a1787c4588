//go:build linux

package x11

import (
	"fmt"
	"image"
	"math/bits"
	"slices"

	"github.com/jezek/xgb/xproto"

	"github.com/cuscript/cuscript/internal/desktop"
)

// pixelFormat is how the server lays out the screen's pixels.
type pixelFormat struct {
	// size and rowAlignment are in bytes.
	size, rowAlignment int
	bigEndian          bool
	blue, green, red   uint32
}

func (c *conn) pixelFormat() (pixelFormat, error) {
	format := pixelFormat{bigEndian: c.setup.ImageByteOrder == xproto.ImageOrderMSBFirst}
	for _, layout := range c.setup.PixmapFormats {
		if layout.Depth == c.display.RootDepth {
			format.size, format.rowAlignment = int(layout.BitsPerPixel/8), int(layout.ScanlinePad/8)
		}
	}
	for _, depth := range c.display.AllowedDepths {
		for _, visual := range depth.Visuals {
			if visual.VisualId == c.display.RootVisual && visual.Class >= xproto.VisualClassTrueColor {
				format.blue, format.green, format.red = visual.BlueMask, visual.GreenMask, visual.RedMask
				return format, nil
			}
		}
	}
	return format, &desktop.MissingError{
		Cause: fmt.Sprintf("the screen on DISPLAY %s uses a %d-bit palette, which cannot be captured", c.name, c.display.RootDepth),
		Fix:   "start the X server with a depth of 16 or 24, or use --headless",
	}
}

func (f pixelFormat) stride(width int) int {
	return (width*f.size + f.rowAlignment - 1) / f.rowAlignment * f.rowAlignment
}

func (f pixelFormat) isBGRX() bool {
	return f.size == 4 && !f.bigEndian && f.blue == 0xff && f.green == 0xff00 && f.red == 0xff0000
}

// toBGRX converts source, reusing buffer's memory.
func (f pixelFormat) toBGRX(buffer, source []byte, size image.Point) []byte {
	blue, green, red := newChannel(f.blue), newChannel(f.green), newChannel(f.red)
	buffer = slices.Grow(buffer[:0], 4*size.X*size.Y)
	for row := range slices.Chunk(source, f.stride(size.X)) {
		for x := range size.X {
			var pixel uint32
			for i, b := range row[x*f.size : (x+1)*f.size] {
				pixel |= uint32(b) << (8 * i)
			}
			if f.bigEndian {
				pixel = bits.ReverseBytes32(pixel) >> (32 - 8*f.size)
			}
			buffer = append(buffer, blue.of(pixel), green.of(pixel), red.of(pixel), 0)
		}
	}
	return buffer
}

// channel stretches one colour of a pixel to eight bits.
type channel struct {
	mask   uint32
	shift  int
	levels []byte
}

func newChannel(mask uint32) channel {
	shift := bits.TrailingZeros32(mask)
	brightest := max(1, int(mask>>shift))
	levels := make([]byte, brightest+1)
	for level := range levels {
		levels[level] = byte((level*255 + brightest/2) / brightest)
	}
	return channel{mask, shift, levels}
}

func (c channel) of(pixel uint32) byte { return c.levels[pixel&c.mask>>c.shift] }
