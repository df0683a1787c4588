//go:build linux

package x11

import (
	"context"
	"errors"
	"image"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/xfixes"
	"github.com/jezek/xgb/xproto"

	"github.com/cuscript/cuscript/internal/desktop"
)

// maxPaintedAreas is where a list of areas gives way to the one around them all.
const maxPaintedAreas = 256

// watcher leaves the painted region with the server, which merges it and sends
// one event when it stops being empty. An unread watcher therefore does not grow.
type watcher struct {
	*conn
	damage  damage.Damage
	region  xfixes.Region
	notices *inbox
}

func (s *screen) Watch() (desktop.Watcher, error) {
	for _, extension := range []string{"DAMAGE", "XFIXES"} {
		if err := s.require(extension, "watching the screen"); err != nil {
			return nil, err
		}
	}
	// Both extensions refuse a client that has not named its version.
	xfixes.QueryVersion(s.x, 2, 0)
	damage.QueryVersion(s.x, 1, 1)
	id := s.newID()
	w := &watcher{conn: s.conn, damage: damage.Damage(id), region: xfixes.Region(s.newID())}
	w.notices = s.listen(func(event xgb.Event) bool {
		notice, ok := event.(extensionEvent)
		return ok && xgb.Get32(notice[8:]) == id
	})
	xfixes.CreateRegion(s.x, w.region, nil)
	created := damage.CreateChecked(s.x, w.damage, xproto.Drawable(s.root), damage.ReportLevelNonEmpty)
	// A new damage object starts with the whole screen in it.
	damage.Subtract(s.x, w.damage, xfixes.RegionNone, xfixes.RegionNone)
	if err := s.check(created); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *watcher) Next(ctx context.Context) ([]image.Rectangle, error) {
	if w.notices == nil {
		return nil, errors.New("the screen watcher is closed")
	}
	for ctx.Err() == nil {
		for len(w.notices.events) > 0 {
			<-w.notices.events
		}
		if areas, err := w.takePainted(); err != nil || len(areas) > 0 {
			return areas, err
		}
		if _, err := w.notices.next(ctx); err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

func (w *watcher) takePainted() ([]image.Rectangle, error) {
	damage.Subtract(w.x, w.damage, xfixes.RegionNone, w.region)
	painted, err := await(w.conn, xfixes.FetchRegion(w.x, w.region))
	if err != nil {
		return nil, err
	}
	if len(painted.Rectangles) > maxPaintedAreas {
		painted.Rectangles = []xproto.Rectangle{painted.Extents}
	}
	var areas []image.Rectangle
	for _, r := range painted.Rectangles {
		areas = append(areas, rectangle(r.X, r.Y, r.Width, r.Height))
	}
	return areas, nil
}

func (w *watcher) Close() {
	if w.notices == nil {
		return
	}
	w.notices.close()
	w.notices = nil
	damage.Destroy(w.x, w.damage)
	xfixes.DestroyRegion(w.x, w.region)
	w.socket.flush()
}
