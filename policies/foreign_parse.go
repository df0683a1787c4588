package policies

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/cuscript/cuscript/internal/suggest"
)

// The keys of computer-use-cli that list its actions.
const (
	allowedActions = "allowedActions"
	deniedActions  = "deniedActions"
	dryRunActions  = "requireDryRunActions"
)

// foreignKeys gives that tool's name for each key that it shares with ours.
var foreignKeys = map[string]string{
	"windows.allow": "allowedWindowTitleSubstrings", "windows.deny": "deniedWindowTitleSubstrings", "regions": "allowedRegions",
	"limits.clicks": "maxClicks", "limits.scroll": "maxScrollAbs", "limits.type_length": "maxTypeLength", "limits.sleep": "maxSleepSeconds",
}

// foreignBases maps each name of that tool's presets to the preset.
var foreignBases = map[string]string{
	"permissive": "permissive", "off": "permissive", "none": "permissive", "guarded": "guarded", "observe-only": "observe-only",
}

const (
	foreignLooks  = "matchImage observe ocr position screenshot screenshotWindow uiaFind uiaTree waitImage"
	foreignActs   = "click doubleClick drag focusWindow hotkey move moveBetween press rightClick scroll sleep type uiaClick"
	foreignTitles = "1password bank bitwarden keepass password paypal settings вход настройки парол сбер тинькофф"
)

// isForeign tells a file of computer-use-cli by its keys. That format's default
// base is permissive, so a YAML file is never taken for one.
func (p *parser) isForeign(root *yaml.Node, isJSON bool) (bool, error) {
	if root.Kind != yaml.MappingNode || p.isPreset {
		return false, nil
	}
	ours, theirs := p.ownKeys().names(), p.foreignReaders(&foreign{}).names()
	var own, alien *yaml.Node
	for pair := range slices.Chunk(root.Content, 2) {
		key := target(pair[0])
		switch isOurs, isTheirs := find(ours, key.Value) != "", find(theirs, key.Value) != ""; {
		case !isOurs && !isTheirs && isJSON:
			return false, p.errorAt(key, "%s", suggest.Unknown("key", key.Value, slices.Concat(ours, theirs)))
		case !isOurs && !isTheirs:
			return false, nil
		case !isTheirs:
			own = key
		case !isOurs && !isJSON:
			return false, p.errorAt(key, "%q is a key of computer-use-cli, whose files are JSON; the keys here are %s", key.Value, strings.Join(ours, ", "))
		case !isOurs:
			alien = key
		}
		if own != nil && alien != nil {
			return false, p.errorAt(key, "%q is a key of cuscript, and %q one of computer-use-cli; use one format, or make one file the base of another", own.Value, alien.Value)
		}
	}
	return alien != nil || own == nil && namedJSON(p.source), nil
}

func (p *parser) foreignReaders(f *foreign) readers {
	fields := readers{
		"name": p.text(&p.name), "base": p.foreignBase(f), "preset": p.foreignBase(f),
		allowedActions: p.list(&f.allowed, foreignAction),
		deniedActions:  p.list(&f.denied, foreignAction),
		dryRunActions:  p.list(&f.dryRun, foreignAction),

		foreignKeys["windows.allow"]: p.list(&p.windows.allow, foreignTitle),
		foreignKeys["windows.deny"]:  p.list(&p.windows.deny, foreignTitle),
		foreignKeys["regions"]:       p.regionList,
	}
	for _, limit := range Limits {
		if key, ok := foreignKeys["limits."+string(limit)]; ok {
			fields[key] = p.limit(limit)
		}
	}
	for _, s := range switches {
		fields[s.key] = func(n *yaml.Node) error {
			if n.ShortTag() != "!!bool" {
				return p.errorAt(n, "%s must be true or false, without quotes", s.key)
			}
			f.off[s.key] = n.Value == "false"
			return nil
		}
	}
	return fields
}

func (p *parser) foreignBase(f *foreign) reader {
	return func(n *yaml.Node) error {
		names := slices.Sorted(maps.Keys(foreignBases))
		switch base := foreignBases[find(names, n.Value)]; {
		case base == "":
			return p.errorAt(n, "%s (a computer-use-cli file has only a preset as its base)", suggest.Unknown("preset", n.Value, names))
		case f.base != "" && f.base != base:
			return p.errorAt(n, "base and preset disagree; remove one")
		default:
			f.base = base
			return nil
		}
	}
}

func foreignAction(e *entry) error {
	names, written := strings.Fields(foreignLooks+" "+foreignActs), e.text
	if e.text = find(names, written); e.text == "" {
		return errors.New(suggest.Unknown("computer-use-cli action", written, names))
	}
	return nil
}

func foreignTitle(e *entry) error {
	if fold(e.text) == "*" {
		return errors.New(`"*" is no wildcard in a computer-use-cli file; give a longer part of the title`)
	}
	return titlePart(e)
}

func (p *parser) readForeign(root *yaml.Node) error {
	f := &foreign{file: p.layer, off: map[string]bool{}}
	p.foreign = f
	if err := p.mapping(p.foreignReaders(f))(root); err != nil {
		return err
	}
	// There, an empty list of titles or regions allows any.
	if len(p.windows.allow) == 0 {
		p.windows.allow = nil
	}
	if len(p.regions) == 0 {
		p.regions = nil
	}
	f.inherit()
	return nil
}

// inherit fills in what the file leaves to its preset. A key replaces the
// preset's value, except that denied titles add to it.
func (f *foreign) inherit() {
	l := f.file
	inherit := func(into *[]entry, words string) {
		if *into == nil {
			*into = entriesOf(words)
		}
	}
	limits := map[Limit]float64{Clicks: 3, Scroll: 600, TypeLength: 500, Sleep: 10}
	switch f.base {
	case "":
		f.base = "permissive"
	case "guarded":
		limits = map[Limit]float64{Clicks: 2, Scroll: 300, TypeLength: 240, Sleep: 5}
		inherit(&f.dryRun, "uiaClick")
		titles := entriesOf(foreignTitles)
		added := slices.DeleteFunc(l.windows.deny, func(e entry) bool { return has(titles, e.text) })
		l.windows.deny = slices.Concat(titles, added)
	case "observe-only":
		inherit(&f.allowed, foreignLooks)
		inherit(&f.denied, foreignActs)
		for _, s := range switches {
			if _, given := f.off[s.key]; !given {
				f.off[s.key] = true
			}
		}
	}
	maps.Copy(limits, l.limits)
	l.limits = limits
}

// trim adapts our guarded preset to lie under the file, for what that tool
// lacks: launching, files, secrets, and rules on applications and chords.
func (f *foreign) trim(guarded *layer) {
	guarded.windows = rules{}
	if f.base == "permissive" {
		guarded.launchable, guarded.apps, guarded.keys = guarded.apps, rules{}, rules{}
	}
}

func entriesOf(words string) (entries []entry) {
	for word := range strings.FieldsSeq(words) {
		entries = append(entries, entry{text: word})
	}
	return entries
}

func has(entries []entry, text string) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return e.text == text })
}
