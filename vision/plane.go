package vision

import (
	"encoding/binary"
	"image"
	"runtime"
	"sync"
)

// plane is a grey image without row padding.
type plane struct {
	pix  []uint8
	w, h int
}

func newPlane(w, h int) plane { return plane{pix: make([]uint8, w*h), w: w, h: h} }

func (p plane) row(y int) []uint8 { return p.pix[y*p.w:][:p.w] }

func (p plane) bounds() image.Rectangle { return image.Rect(0, 0, p.w, p.h) }

// crop copies the part of p inside r.
func (p plane) crop(r image.Rectangle) plane {
	r = r.Intersect(p.bounds())
	part := newPlane(r.Dx(), r.Dy())
	for y := range part.h {
		copy(part.row(y), p.row(r.Min.Y + y)[r.Min.X:])
	}
	return part
}

func (p plane) transposed() plane {
	turned := newPlane(p.h, p.w)
	for y := range p.h {
		for x, level := range p.row(y) {
			turned.pix[x*p.h+y] = level
		}
	}
	return turned
}

// halved averages each square of four pixels.
func (p plane) halved() plane {
	half := newPlane(p.w/2, p.h/2)
	for y := range half.h {
		upper, lower, out := p.row(2*y), p.row(2*y+1), half.row(y)
		for x := range out {
			out[x] = uint8((int(upper[2*x]) + int(upper[2*x+1]) + int(lower[2*x]) + int(lower[2*x+1]) + 2) / 4)
		}
	}
	return half
}

// The shares of brightness, out of 256, that JPEG gives each channel.
const blueShare, greenShare, redShare = 29, 150, 77

func pixelAt(pix []byte, offset int) uint32 { return binary.LittleEndian.Uint32(pix[offset:]) }

// brightness returns the grey level of a pixel.
func brightness(p uint32) int {
	// One multiplication weighs both blue and red, and leaves their sum in the upper half.
	return int(((p&0x00ff00ff)*(blueShare<<16|redShare)>>16 + (p>>8&0xff)*greenShare + 128) >> 8)
}

// greyOf returns the brightness of each pixel.
func greyOf(m *Image) plane {
	grey := newPlane(m.Rect.Dx(), m.Rect.Dy())
	inStrips(grey.h, grey.w, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			in, out := m.row(y), grey.row(y)
			for x := 0; x < len(out) && len(in) >= pixelBytes; x++ {
				out[x] = uint8(brightness(binary.LittleEndian.Uint32(in)))
				in = in[pixelBytes:]
			}
		}
	})
	return grey
}

// quarterOf returns the mean brightness of each whole square of 4 by 4 pixels.
// It is the only pass over the full screen that most searches make.
func quarterOf(m *Image) plane {
	const lanes = 0x00ff00ff_00ff00ff
	quarter := newPlane(m.Rect.Dx()/4, m.Rect.Dy()/4)
	inStrips(quarter.h, 4*m.Rect.Dx(), func(top, bottom int) {
		for y := top; y < bottom; y++ {
			rows := [4][]byte{m.row(4 * y), m.row(4*y + 1), m.row(4*y + 2), m.row(4*y + 3)}
			out := quarter.row(y)
			for x := range out {
				var blueRed, green uint64
				for i := range rows {
					four := (*[16]byte)(rows[i][16*x:])
					a, b := binary.LittleEndian.Uint64(four[:8]), binary.LittleEndian.Uint64(four[8:])
					blueRed += a&lanes + b&lanes
					green += a>>8&lanes + b>>8&lanes
				}
				blueRed += blueRed >> 32
				green += green >> 32
				out[x] = uint8((blueRed&0xffff*blueShare + green&0xffff*greenShare + blueRed>>16&0xffff*redShare + 2048) >> 12)
			}
		}
	})
	return quarter
}

// stripCount says among how many cores it pays to share work on so many pixels.
func stripCount(pixels int) int {
	const pixelsWorthACore = 200_000
	return max(1, min(runtime.GOMAXPROCS(0), pixels/pixelsWorthACore))
}

// inStrips shares rows among the cores and waits for them.
func inStrips(rows, pixelsPerRow int, work func(top, bottom int)) {
	strips := stripCount(rows * pixelsPerRow)
	inParallel(strips, func(i int) { work(rows*i/strips, rows*(i+1)/strips) })
}

// inParallel runs work(0) to work(n-1) at once and waits for them.
func inParallel(n int, work func(i int)) {
	var group sync.WaitGroup
	for i := 1; i < n; i++ {
		group.Go(func() { work(i) })
	}
	if n > 0 {
		work(0)
	}
	group.Wait()
}
