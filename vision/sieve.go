package vision

import (
	"image"
	"math/rand/v2"
	"slices"
)

// A sieve holds cheap tests that every place with a score of DefaultThreshold
// passes. So it discards nearly all of a screen and never loses a match.
type sieve struct {
	coarse []probe // of the screen at quarter size, each true for 16 places
	fine   []probe // of single spots
}

// probe demands that the brightness at a point lie between low and high.
type probe struct {
	x, y, dx, dy int
	low, high    int
}

const (
	maxProbes = 96
	// rounding covers the difference between a mean of rounded levels and a rounded mean.
	rounding = 2
)

func newSieve(t *Template) *sieve {
	return &sieve{coarse: tellingFirst(coarseProbes(t)), fine: tellingFirst(fineProbes(t))}
}

// coarseProbes bounds each pixel of the quarter-size screen, for all 16 ways in
// which its square can fall on the template.
func coarseProbes(t *Template) []probe {
	levels, opacity := newSums(t.grey), newSums(t.mask)
	var probes []probe
	for y := 1; (y+1)*block <= t.grey.h; y++ {
		for x := 1; (x+1)*block <= t.grey.w; x++ {
			const reach = 2*block - 1
			left, top := (x-1)*block+1, (y-1)*block+1
			if opacity.square(left, top, reach) != 0xff*reach*reach {
				continue
			}
			low, high := 0xff, 0
			for i := range block * block {
				mean := levels.square(left+i%block, top+i/block, block) / (block * block)
				low, high = min(low, mean), max(high, mean)
			}
			slack := rounding + max(t.allowance(x-1, y-1), t.allowance(x, y-1), t.allowance(x-1, y), t.allowance(x, y))
			probes = append(probes, probe{x: x, y: y, low: low - slack, high: high + slack})
		}
	}
	return probes
}

// fineProbes bounds the darkest and the lightest spot of each block.
func fineProbes(t *Template) []probe {
	var probes []probe
	for i := range t.relief.pix {
		blockX, blockY := i%t.relief.w, i/t.relief.w
		slack := rounding + t.allowance(blockX, blockY)
		darkest, lightest := probe{high: 1 << 16}, probe{high: -1}
		for j := range block * block {
			x, y := blockX*block+j%block, blockY*block+j/block
			if !t.opaque(x, y) {
				continue
			}
			dx, dy := t.spot(x, y)
			upper, lower := t.grey.row(y), t.grey.row(y+dy)
			mean := (int(upper[x]) + int(upper[x+dx]) + int(lower[x]) + int(lower[x+dx])) / 4
			p := probe{x: x, y: y, dx: dx, dy: dy, low: mean - slack, high: mean + slack}
			if p.high < darkest.high {
				darkest = p
			}
			if p.high > lightest.high {
				lightest = p
			}
		}
		if lightest.high >= 0 {
			probes = append(probes, darkest)
		}
		if lightest.high > darkest.high {
			probes = append(probes, lightest)
		}
	}
	return probes
}

// tellingFirst picks in turn the probe that demands the darkest level and the
// one that demands the lightest, so that a plain area fails within two tests.
func tellingFirst(probes []probe) []probe {
	// Among equals, probes that lie apart tell more than neighbours.
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(probes), func(i, j int) { probes[i], probes[j] = probes[j], probes[i] })
	count := min(len(probes), maxProbes)
	for i := range count {
		pick := i
		for j := i + 1; j < len(probes); j++ {
			if i%2 == 0 && probes[j].high < probes[pick].high || i%2 == 1 && probes[j].low > probes[pick].low {
				pick = j
			}
		}
		probes[i], probes[pick] = probes[pick], probes[i]
	}
	return slices.Clone(probes[:count])
}

// columns appends the columns of one row of the quarter-size screen, out of the
// first count, where the template's corner may lie.
func (s *sieve) columns(kept []int, quarter plane, y, count int) []int {
	for x := range count {
		kept = append(kept, x)
	}
	for _, p := range s.coarse {
		levels, span, n := quarter.row(y + p.y)[p.x:], uint(p.high-p.low), 0
		for _, x := range kept {
			kept[n] = x
			if uint(int(levels[x])-p.low) <= span {
				n++
			}
		}
		if kept = kept[:n]; n == 0 {
			break
		}
	}
	return kept
}

// admits reports whether the template's corner may lie at a pixel.
func (s *sieve) admits(screen *Image, at image.Point) bool {
	corner := at.Y*screen.Stride + at.X*pixelBytes
	for i := range s.fine {
		p := &s.fine[i]
		upper := corner + p.y*screen.Stride + p.x*pixelBytes
		lower, right := upper+p.dy*screen.Stride, p.dx*pixelBytes
		mean := (brightness(pixelAt(screen.Pix, upper)) + brightness(pixelAt(screen.Pix, upper+right)) +
			brightness(pixelAt(screen.Pix, lower)) + brightness(pixelAt(screen.Pix, lower+right))) >> 2
		if mean < p.low || mean > p.high {
			return false
		}
	}
	return true
}

// sums is a summed-area table. Its entries may wrap round: their differences stay right.
type sums struct {
	table []uint32
	w     int
}

func newSums(p plane) sums {
	s := sums{table: make([]uint32, (p.w+1)*(p.h+1)), w: p.w + 1}
	for y := range p.h {
		above, here := s.table[y*s.w+1:], s.table[(y+1)*s.w+1:]
		var run uint32
		for x, level := range p.row(y) {
			run += uint32(level)
			here[x] = above[x] + run
		}
	}
	return s
}

func (s sums) square(x, y, side int) int {
	top, bottom := y*s.w+x, (y+side)*s.w+x
	return int(s.table[bottom+side] - s.table[bottom] - s.table[top+side] + s.table[top])
}
