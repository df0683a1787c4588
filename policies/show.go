package policies

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

// Schema is the JSON Schema of a policy file, for editors.
//
//go:embed policy.schema.json
var Schema string

// String lists the rules of each file, from the chosen one down to its last
// base, and then the folders and limits that result.
func (p *Policy) String() string {
	var out strings.Builder
	line := func(key string, items []string) { fmt.Fprintf(&out, "  %s: [%s]\n", key, strings.Join(items, ", ")) }
	for _, l := range slices.Backward(p.layers) {
		fmt.Fprintf(&out, "%s (%s)\n", l.name, l.where(0))
		for _, list := range []struct {
			key     string
			entries []entry
		}{
			{"actions.allow", l.actions.allow}, {"actions.deny", l.actions.deny}, {"actions.confirm", l.confirm}, {"actions.dry_run", l.dryRun},
			{"apps.allow", l.apps.allow}, {"apps.deny", l.apps.deny}, {"windows.allow", l.windows.allow}, {"windows.deny", l.windows.deny},
			{"keys.allow", l.keys.allow}, {"keys.deny", l.keys.deny}, {"launch.allow", l.launch}, {"secrets", l.secrets},
		} {
			var texts []string
			for _, e := range list.entries {
				texts = append(texts, e.text)
			}
			if list.entries != nil {
				line(list.key, texts)
			}
		}
	}
	out.WriteString("in force\n")
	for _, access := range []Access{Read, Write} {
		roots, _ := p.roots(access)
		line("files."+string(access), roots)
	}
	if regions, limited := p.Regions(); limited {
		var boxes []string
		for _, r := range regions {
			boxes = append(boxes, fmt.Sprintf("[%d, %d, %d, %d]", r.Min.X, r.Min.Y, r.Dx(), r.Dy()))
		}
		line("regions", boxes)
	}
	if len(p.grants.Launch) > 0 {
		line("--allow-launch", p.grants.Launch)
	}
	for _, limit := range Limits {
		fmt.Fprintf(&out, "  limits.%s: %s\n", limit, number(p.Limit(limit)))
	}
	return out.String()
}
