package vision

import (
	"bytes"
	"encoding/binary"
	"image"
	"math/bits"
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
			if y > top && bytes.Equal(m.row(y), m.row(y-1)) {
				copy(grey.row(y), grey.row(y-1))
			} else {
				greyRow(grey.row(y), m.row(y))
			}
		}
	})
	return grey
}

// greyRow takes eight pixels at a time, since on a screen they are mostly of one colour.
func greyRow(out, in []byte) {
	for ; len(out) >= 8 && len(in) >= 8*pixelBytes; out, in = out[8:], in[8*pixelBytes:] {
		pair := word(in, 0)
		if (pair^bits.RotateLeft64(pair, 32))|(pair^word(in, 8))|(pair^word(in, 16))|(pair^word(in, 24)) == 0 {
			binary.LittleEndian.PutUint64(out, uint64(brightness(uint32(pair)))*everyByte)
			continue
		}
		for x := range 8 {
			out[x] = uint8(brightness(pixelAt(in, x*pixelBytes)))
		}
	}
	for x := range out {
		out[x] = uint8(brightness(pixelAt(in, x*pixelBytes)))
	}
}

// everyByte times a byte is a word of eight such bytes.
const everyByte = 0x01010101_01010101

func word(row []uint8, x int) uint64 { return binary.LittleEndian.Uint64(row[x : x+8]) }

// quarterOf returns the mean brightness of each whole square of 4 by 4 pixels.
// It is the only pass over the full screen that most searches make.
func quarterOf(m *Image) plane {
	quarter := newPlane(m.Rect.Dx()/4, m.Rect.Dy()/4)
	inStrips(quarter.h, 4*m.Rect.Dx(), func(top, bottom int) {
		for y := top; y < bottom; y++ {
			quarterRow(quarter.row(y), m.row(4*y), m.row(4*y+1), m.row(4*y+2), m.row(4*y+3))
		}
	})
	return quarter
}

func quarterRow(out, first, second, third, fourth []byte) {
	const lanes = 0x00ff00ff_00ff00ff
	for x := range out {
		p, q, r, s := (*[16]byte)(first[16*x:]), (*[16]byte)(second[16*x:]), (*[16]byte)(third[16*x:]), (*[16]byte)(fourth[16*x:])
		a, b, c, d := word(p[:], 0), word(p[:], 8), word(q[:], 0), word(q[:], 8)
		e, f, g, h := word(r[:], 0), word(r[:], 8), word(s[:], 0), word(s[:], 8)
		blueRed := a&lanes + b&lanes + c&lanes + d&lanes + e&lanes + f&lanes + g&lanes + h&lanes
		green := a>>8&lanes + b>>8&lanes + c>>8&lanes + d>>8&lanes + e>>8&lanes + f>>8&lanes + g>>8&lanes + h>>8&lanes
		blueRed += blueRed >> 32
		green += green >> 32
		out[x] = uint8((blueRed&0xffff*blueShare + green&0xffff*greenShare + blueRed>>16&0xffff*redShare + 2048) >> 12)
	}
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
