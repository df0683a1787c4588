package policies

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// question asks about one subject under one section's allow and deny lists.
type question struct {
	section string
	rules   func(*layer) rules
	// names are the subject's exact names; the first is the one to suggest.
	names []string
	// allowed and denied report whether a list's entry covers the subject.
	// Without allowed, allow lists do not narrow.
	allowed, denied func(entry) bool
}

// hit is a deny that covers the subject.
type hit struct {
	entry
	*layer
}

// decide applies the layers from the base up. An allow list narrows for good.
// A deny holds unless a later file allows that same entry, or the subject by
// its exact name.
func (p *Policy) decide(q question) *Denial {
	var hits []hit
	for _, l := range p.layers {
		r := q.rules(l)
		if r.allow != nil && q.allowed != nil && !slices.ContainsFunc(r.allow, q.allowed) {
			key := l.key(q.section + ".allow")
			return &Denial{
				Rule: fmt.Sprintf("%s, which does not name it (%s)", key, l.at(q.section+".allow")),
				Fix:  fmt.Sprintf("add %s to %s in %s", q.suggestion(""), key, l.source),
			}
		}
		hits = slices.DeleteFunc(hits, func(h hit) bool {
			return slices.ContainsFunc(r.allow, func(e entry) bool { return e.text == h.text || e.text != "*" && slices.Contains(q.names, e.text) })
		})
		for _, e := range r.deny {
			if q.denied(e) {
				hits = append(hits, hit{e, l})
			}
		}
	}
	if len(hits) == 0 {
		return nil
	}
	return p.explain(q, hits[len(hits)-1])
}

func (p *Policy) explain(q question, h hit) *Denial {
	key, place := h.key(q.section+".deny"), h.where(h.line)
	inherited := h.foreign != nil && h.line == 0
	if inherited {
		place += fmt.Sprintf(", from its base %q", h.foreign.base)
	}
	denial := &Denial{Rule: fmt.Sprintf("%s %q (%s)", key, h.text, place)}
	switch top := p.top(); {
	case h.layer == top && !h.isPreset && !inherited:
		denial.Fix = fmt.Sprintf("remove %q from %s in %s", h.text, key, place)
	case top.foreign == nil && q.rules(top).allow != nil:
		denial.Fix = fmt.Sprintf("add %s to %s.allow in %s", q.suggestion(h.text), q.section, top.at(q.section+".allow"))
	default:
		// An allow list also narrows; "*" keeps the rest as it was.
		denial.Fix = p.add(fmt.Sprintf(`%s: {allow: [%s, "*"]}`, q.section, q.suggestion(h.text)))
	}
	if top := p.top(); top.foreign != nil && (inherited || h.isPreset) {
		denial.Fix = fmt.Sprintf(`it comes with "base": %q, and not with "permissive"; %s`, top.foreign.base, denial.Fix)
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
	case q.section == "windows":
		return "a part of its title"
	}
	return "its name"
}

// add words a fix that is one more line of policy.
func (p *Policy) add(line string) string {
	switch top := p.top(); {
	case top.isPreset:
		return fmt.Sprintf("to allow it, pass --policy a file with `base: %s` and `%s`", top.name, line)
	case top.foreign != nil:
		return fmt.Sprintf("to allow it, pass --policy a YAML file with `base: %s` and `%s`", top.source, line)
	}
	return fmt.Sprintf("to allow it, add `%s` to %s", line, p.top().source)
}

// key spells one of our keys as the layer's own format does.
func (l *layer) key(ours string) string {
	if l.foreign == nil {
		return ours
	}
	return cmp.Or(foreignKeys[ours], ours)
}

// at names the place of one of our keys in the layer.
func (l *layer) at(ours string) string { return l.where(l.lines[l.key(ours)]) }

// where names the place of a rule, for a denial.
func (l *layer) where(line int) string {
	switch {
	case l.isPreset:
		return "preset " + l.name
	case line == 0:
		return l.source
	}
	return fmt.Sprintf("%s:%d", l.source, line)
}
