package policies

import (
	"fmt"
	"image"
	"slices"
	"strconv"
)

// Regions returns the parts of the screen that may be seen and touched, or
// false when all of it may.
func (p *Policy) Regions() (regions []image.Rectangle, limited bool) {
	for _, l := range p.layers {
		switch {
		case l.regions == nil:
		case !limited:
			regions, limited = l.regions, true
		default:
			regions = intersect(regions, l.regions)
		}
	}
	return regions, limited
}

func intersect(these, those []image.Rectangle) (both []image.Rectangle) {
	for _, a := range these {
		for _, b := range those {
			if part := a.Intersect(b); !part.Empty() && !slices.ContainsFunc(both, part.In) {
				both = append(both, part)
			}
		}
	}
	return both
}

// Point decides about a place on the screen.
func (p *Policy) Point(point image.Point) *Denial {
	for _, l := range p.layers {
		if l.regions != nil && !slices.ContainsFunc(l.regions, point.In) {
			key := l.key("regions")
			return &Denial{
				Rule: fmt.Sprintf("%s, which it lies outside (%s)", key, l.at("regions")),
				Fix:  fmt.Sprintf("add a box around it, such as [%d, %d, 1, 1], to %s in %s", point.X, point.Y, key, l.source),
			}
		}
	}
	return nil
}

// Limit returns a limit's value.
func (p *Policy) Limit(limit Limit) float64 { return p.limiter(limit).limits[limit] }

func (p *Policy) limiter(limit Limit) *layer {
	for _, l := range slices.Backward(p.layers) {
		if _, ok := l.limits[limit]; ok {
			return l
		}
	}
	return p.layers[0]
}

// Amount decides whether an amount is within its limit.
func (p *Policy) Amount(limit Limit, amount float64) *Denial {
	if amount <= p.Limit(limit) {
		return nil
	}
	l, ours := p.limiter(limit), "limits."+string(limit)
	denial := &Denial{
		Rule: fmt.Sprintf("%s: %s (%s)", l.key(ours), number(p.Limit(limit)), l.at(ours)),
		Fix:  p.add(fmt.Sprintf("limits: {%s: %s}", limit, number(amount))),
	}
	if l == p.top() && !l.isPreset {
		denial.Fix = fmt.Sprintf("to allow it, set %s to %s in %s", l.key(ours), number(amount), l.at(ours))
	}
	return denial
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
