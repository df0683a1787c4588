//go:build linux

package x11

import (
	"image"
	"sync"

	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"
)

const outlineWidth = 3

func (s *screen) Outline(box image.Rectangle) (remove func(), err error) {
	if err := s.require("SHAPE", "drawing an outline"); err != nil {
		return nil, err
	}
	format, err := s.pixelFormat()
	if err != nil {
		return nil, err
	}
	bounds, err := s.bounds()
	if err != nil {
		return nil, err
	}
	outer := box.Inset(-outlineWidth).Intersect(bounds)
	if outer.Empty() {
		return func() {}, nil
	}
	window := xproto.Window(s.newID())
	area := wireRectangle(outer)
	xproto.CreateWindow(s.x, 0, window, s.root, area.X, area.Y, area.Width, area.Height, 0, xproto.WindowClassInputOutput, 0,
		xproto.CwBackPixel|xproto.CwOverrideRedirect, []uint32{format.red, 1})
	// This type keeps the outline out of the window list of every cuscript.
	s.setNumbers(window, s.atom("_NET_WM_WINDOW_TYPE"), xproto.AtomAtom, uint32(s.atom("_CUSCRIPT_OUTLINE")))
	hole := wireRectangle(outer.Inset(outlineWidth).Sub(outer.Min))
	area.X, area.Y = 0, 0
	shape.Rectangles(s.x, shape.SoSet, shape.SkBounding, xproto.ClipOrderingUnsorted, window, 0, 0, []xproto.Rectangle{area})
	shape.Rectangles(s.x, shape.SoSubtract, shape.SkBounding, xproto.ClipOrderingUnsorted, window, 0, 0, []xproto.Rectangle{hole})
	shape.Rectangles(s.x, shape.SoSet, shape.SkInput, xproto.ClipOrderingUnsorted, window, 0, 0, nil)
	if err := s.check(xproto.MapWindowChecked(s.x, window)); err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() {
		xproto.DestroyWindow(s.x, window)
		_ = s.sync()
	}), nil
}

func wireRectangle(r image.Rectangle) xproto.Rectangle {
	return xproto.Rectangle{X: int16(r.Min.X), Y: int16(r.Min.Y), Width: uint16(r.Dx()), Height: uint16(r.Dy())}
}
