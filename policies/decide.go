package policies

import (
	"fmt"
	"image"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/cuscript/cuscript/internal/keys"
)

// question asks about one subject under one section's allow and deny lists.
type question struct {
	section string
	rules   func(*layer) rules
	// names are the subject's exact names; the first is the one to suggest.
	names []string
	// allowed and denied report whether a list's entry covers the subject.
	allowed, denied func(entry string) bool
}

// decide applies the layers from the base up. An allow list narrows for good.
// A deny holds unless a later file allows that same entry, or the subject by
// its exact name.
func (p *Policy) decide(q question) *Denial {
	type hit struct {
		entry
		*layer
	}
	var hits []hit
	for _, l := range p.layers {
		r := q.rules(l)
		if r.allow != nil && !slices.ContainsFunc(r.allow, func(e entry) bool { return q.allowed(e.text) }) {
			return &Denial{
				Rule: fmt.Sprintf("%s.allow, which does not name it (%s)", q.section, l.where(firstLine(r.allow))),
				Fix:  fmt.Sprintf("add %s to %s.allow in %s", q.suggestion(""), q.section, l.source),
			}
		}
		hits = slices.DeleteFunc(hits, func(h hit) bool {
			return slices.ContainsFunc(r.allow, func(e entry) bool { return e.text == h.text || slices.Contains(q.names, e.text) })
		})
		for _, e := range r.deny {
			if q.denied(e.text) {
				hits = append(hits, hit{e, l})
			}
		}
	}
	if len(hits) == 0 {
		return nil
	}
	h := hits[len(hits)-1]
	denial := &Denial{Rule: fmt.Sprintf("%s.deny %q (%s)", q.section, h.text, h.where(h.line))}
	if h.layer == p.top() && !h.isPreset {
		denial.Fix = fmt.Sprintf("remove %q from %s.deny in %s", h.text, q.section, h.where(h.line))
	} else {
		// An allow list also narrows; "*" keeps the rest as it was.
		denial.Fix = p.add(fmt.Sprintf(`%s: {allow: [%s, "*"]}`, q.section, q.suggestion(h.text)))
	}
	return denial
}

// suggestion is what to allow. A window's title is withheld, so it is not that.
func (q question) suggestion(rule string) string {
	switch {
	case q.section != "windows" && len(q.names) > 0:
		return strconv.Quote(q.names[0])
	case rule != "":
		return strconv.Quote(rule)
	}
	return "its name"
}

func firstLine(entries []entry) int {
	if len(entries) == 0 {
		return 0
	}
	return entries[0].line
}

// add words a fix that is one more line of policy.
func (p *Policy) add(line string) string {
	if p.top().isPreset {
		return fmt.Sprintf("to allow it, pass --policy a file with `base: %s` and `%s`", p.Name(), line)
	}
	return fmt.Sprintf("to allow it, add `%s` to %s", line, p.top().source)
}

// Mode is how a permitted action goes ahead.
type Mode struct {
	// Confirm means that a person must agree first.
	Confirm bool
	// DryRun means that everything happens but the act itself.
	DryRun bool
}

// Action decides about a primitive. also names what else it amounts to: Acting,
// or "click" for uia.invoke. A rule against any of those covers it.
func (p *Policy) Action(name string, also ...string) (Mode, *Denial) {
	covers := func(rule string) bool {
		return fitsAction(rule, name) || slices.ContainsFunc(also, func(other string) bool { return fitsAction(rule, other) })
	}
	var mode Mode
	for _, l := range p.layers {
		mode.Confirm = mode.Confirm || slices.ContainsFunc(l.confirm, func(e entry) bool { return covers(e.text) })
		mode.DryRun = mode.DryRun || slices.ContainsFunc(l.dryRun, func(e entry) bool { return covers(e.text) })
	}
	return mode, p.decide(question{
		section: "actions", rules: func(l *layer) rules { return l.actions }, names: []string{name}, denied: covers,
		allowed: func(rule string) bool { return fitsAction(rule, name) || rule == Acting && slices.Contains(also, Acting) },
	})
}

// fitsAction also lets a namespace, such as "clipboard", stand for its members.
func fitsAction(rule, action string) bool {
	return fits(rule, action) || strings.HasPrefix(action, rule+".")
}

func fits(pattern, name string) bool {
	if !strings.ContainsAny(pattern, `*?[\`) {
		return pattern == name
	}
	matched, _ := path.Match(pattern, name)
	return matched || pattern == "*"
}

// App decides about an application, known by all of these names.
func (p *Policy) App(names []string) *Denial {
	lower := make([]string, len(names))
	for i, name := range names {
		lower[i] = strings.ToLower(name)
	}
	covers := func(rule string) bool {
		// "libreoffice" also names "libreoffice-calc".
		return rule == "*" || slices.ContainsFunc(lower, func(name string) bool { return fits(rule, name) || strings.HasPrefix(name, rule+"-") })
	}
	return p.decide(question{section: "apps", rules: func(l *layer) rules { return l.apps }, names: lower, allowed: covers, denied: covers})
}

// Window decides about a window by its title and those of its owners.
func (p *Policy) Window(titles ...string) *Denial { return p.decide(aboutWindow(titles)) }

// HidesWindows reports whether any window could be denied.
func (p *Policy) HidesWindows() bool {
	return slices.ContainsFunc(p.layers, func(l *layer) bool {
		return l.apps.allow != nil || l.windows.allow != nil || len(l.apps.deny)+len(l.windows.deny) > 0
	})
}

// TitlePart decides whether every title that holds part is denied.
func (p *Policy) TitlePart(part string) *Denial {
	q := aboutWindow([]string{part})
	q.allowed = func(string) bool { return true }
	return p.decide(q)
}

func aboutWindow(titles []string) question {
	folded := make([]string, len(titles))
	for i, title := range titles {
		folded[i] = foldTitle(title)
	}
	covers := func(rule string) bool {
		return rule == "*" || slices.ContainsFunc(folded, func(title string) bool { return strings.Contains(title, rule) })
	}
	return question{section: "windows", rules: func(l *layer) rules { return l.windows }, names: folded, allowed: covers, denied: covers}
}

// foldTitle removes the differences that a reader does not see or mind.
func foldTitle(title string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, title)
	return strings.Join(strings.Fields(cases.Fold().String(norm.NFKC.String(visible))), " ")
}

// Chord decides about keys held together. A denied chord stays denied with
// further keys added.
func (p *Policy) Chord(chord keys.Chord) *Denial {
	held := make([]string, len(chord))
	for i, key := range chord {
		held[i] = string(key.Twin())
	}
	name := chord.String()
	return p.decide(question{
		section: "keys", rules: func(l *layer) rules { return l.keys }, names: []string{name},
		allowed: func(rule string) bool { return rule == name || rule == "*" },
		denied: func(rule string) bool {
			denied, _ := keys.Parse(rule)
			return !slices.ContainsFunc(denied, func(key keys.Key) bool { return !slices.Contains(held, string(key.Twin())) })
		},
	})
}

// Typed decides about one key of a text. Only deny lists apply, since an allow
// list of shortcuts is not meant to name the alphabet.
func (p *Policy) Typed(chord keys.Chord) *Denial {
	name, key := chord.String(), string(chord[len(chord)-1])
	return p.decide(question{
		section: "keys", rules: func(l *layer) rules { return l.keys }, names: []string{name},
		allowed: func(string) bool { return true },
		denied:  func(rule string) bool { return rule == name || rule == key },
	})
}

// Regions returns the parts of the screen that may be seen and touched, or
// false when all of it may.
func (p *Policy) Regions() (regions []image.Rectangle, limited bool) {
	for _, l := range p.layers {
		switch {
		case l.regions == nil:
		case !limited:
			regions, limited = l.regions, true
		default:
			var both []image.Rectangle
			for _, a := range regions {
				for _, b := range l.regions {
					if a.Overlaps(b) {
						both = append(both, a.Intersect(b))
					}
				}
			}
			regions = both
		}
	}
	return regions, limited
}

// Point decides about a place on the screen.
func (p *Policy) Point(point image.Point) *Denial {
	for _, l := range p.layers {
		if l.regions != nil && !slices.ContainsFunc(l.regions, point.In) {
			return &Denial{
				Rule: fmt.Sprintf("regions, which it lies outside (%s)", l.source),
				Fix:  fmt.Sprintf("add a box around it, such as [%d, %d, 1, 1], to regions in %s", point.X, point.Y, l.source),
			}
		}
	}
	return nil
}

// Secret decides whether secret() may read an environment variable.
func (p *Policy) Secret(name string) *Denial {
	for _, l := range p.layers {
		if slices.ContainsFunc(l.secrets, func(e entry) bool { return fits(e.text, name) }) {
			return nil
		}
	}
	return &Denial{Rule: "secrets, which does not name it", Fix: p.add(fmt.Sprintf("secrets: [%q]", name))}
}

// Secrets lists the variables that are named one by one under `secrets`.
func (p *Policy) Secrets() (names []string) {
	for _, l := range p.layers {
		for _, e := range l.secrets {
			if e.text != "*" {
				names = append(names, e.text)
			}
		}
	}
	return names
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
	return &Denial{
		Rule: fmt.Sprintf("limits.%s: %s (%s)", limit, number(p.Limit(limit)), p.limiter(limit).where(0)),
		Fix:  p.add(fmt.Sprintf("limits: {%s: %s}", limit, number(amount))),
	}
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
