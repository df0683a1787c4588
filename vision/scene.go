package vision

import (
	"encoding/binary"
	"sync"
)

// scene is an image being searched, with the smaller copies made of it so far.
type scene struct {
	image *Image // at the origin

	mu     sync.Mutex
	planes map[int]plane
}

func newScene(m *Image) *scene { return &scene{image: m, planes: map[int]plane{}} }

// shrunk returns the image in grey, smaller by a factor that is a power of two.
func (s *scene) shrunk(factor int) plane {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.shrink(factor)
}

func (s *scene) shrink(factor int) plane {
	p, ok := s.planes[factor]
	switch {
	case ok:
		return p
	case factor == 1:
		p = greyOf(s.image)
	case factor == 4:
		p = quarterOf(s.image)
	default:
		p = s.shrink(factor / 2).halved()
	}
	s.planes[factor] = p
	return p
}

// greyScenes returns m as each of the two usual formulas (Rec. 601 and 709)
// would save it in grey, made on demand.
func greyScenes(m *Image) []func() *scene {
	with := func(blue, green, red uint32) func() *scene {
		return sync.OnceValue(func() *scene {
			grey := m.Clone()
			for p := grey.Pix; len(p) >= pixelBytes; p = p[pixelBytes:] {
				level := (uint32(p[0])*blue + uint32(p[1])*green + uint32(p[2])*red + 128) >> 8
				binary.LittleEndian.PutUint32(p, level*0x010101)
			}
			return newScene(grey)
		})
	}
	return []func() *scene{with(blueShare, greenShare, redShare), with(19, 183, 54)}
}
