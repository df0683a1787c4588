package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// leaves are small helpers that import only each other, so that any layer may use them.
var leaves = []string{"internal/child", "internal/keys", "internal/luatext", "internal/shape", "internal/sheet", "internal/suggest", "internal/textfile"}

// mayImport holds the layers, most particular first.
var mayImport = []struct {
	layer   string
	imports []string
}{
	{"cmd", []string{""}},
	{"e2e", nil},
	{"vision", nil},
	{"policies", nil},
	{"runtime", []string{"policies", "vision", "internal/desktop"}},
	// Not the drivers in its subfolders: a primitive reaches those only through a Call.
	{"bindings", []string{"runtime", "policies", "vision", "internal/desktop$"}},
	{"internal/desktop", nil},
	{"internal/bench", []string{""}},
	{"internal", []string{"runtime", "bindings", "policies", "vision", "internal/desktop"}},
}

func TestImportDirections(t *testing.T) {
	const module = "github.com/cuscript/cuscript/"
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], module)
		var allowed []string
		for _, rule := range mayImport {
			if strings.HasPrefix(importer, rule.layer) && allowed == nil && !slices.Contains(leaves, importer) {
				allowed = append([]string{rule.layer}, rule.imports...)
			}
		}
		for _, path := range paths[1:] {
			imported, isOurs := strings.CutPrefix(path, module)
			fits := func(prefix string) bool { return strings.HasPrefix(imported+"$", prefix) }
			if isOurs && !slices.Contains(leaves, imported) && !slices.ContainsFunc(allowed, fits) {
				t.Errorf("%s imports %s", importer, imported)
			}
		}
	}
}
