package reference_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/cuscript/cuscript/bindings"
	"github.com/cuscript/cuscript/internal/reference"
)

var update = flag.Bool("update", false, "rewrite the generated files")

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for path, want := range map[string]string{
		"../../docs/reference.md":   reference.Markdown(bindings.All()),
		"../../docs/cuscript.d.lua": reference.LuaLS(bindings.All()),
	} {
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if have, _ := os.ReadFile(path); string(have) != want {
			t.Errorf("%s is out of date; run `make generate`", path)
		}
	}
}

func TestEveryPrimitiveIsDescribed(t *testing.T) {
	for _, op := range bindings.All() {
		_, member, _ := strings.Cut(op.Name, "expect.")
		if !strings.HasSuffix(op.Doc, ".") || !strings.Contains(op.Example, op.Name) && (member == "" || !strings.Contains(op.Example, member)) {
			t.Errorf("%s needs a sentence, and an example that calls it", op.Name)
		}
		for _, field := range op.Args().Fields {
			if field.Doc == "" {
				t.Errorf("%s: %s has no doc", op.Name, field.Name)
			}
		}
		for _, slot := range op.Main {
			if op.Args().Field(slot) == nil {
				t.Errorf("%s: the main argument %s is no field", op.Name, slot)
			}
		}
	}
}
