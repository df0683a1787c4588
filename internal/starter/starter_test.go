package starter

import (
	"encoding/json"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/gopher-lua/parse"

	"github.com/cuscript/cuscript/bindings"
	"github.com/cuscript/cuscript/runtime"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

func TestFilesWorkWithTheirExamplesSwitchedOn(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("new/project", bindings.All(), io.Discard))
	t.Chdir("new/project")

	must(t, os.WriteFile("all.yaml", []byte(regexp.MustCompile(`(?m)^# (\w+: )`).ReplaceAllString(read(t, "policy.yaml"), "$1")), 0o600))
	for name, opensSecret := range map[string]bool{"policy.yaml": false, "all.yaml": true} {
		policy, err := runtime.LoadPolicy(runtime.Options{Ops: bindings.All(), Policy: name})
		must(t, err)
		if denial := policy.Secret("APP_PASSWORD"); (denial == nil) != opensSecret {
			t.Errorf("%s: the example's secret gets %v", name, denial)
		}
	}
	_, err := parse.Parse(strings.NewReader(strings.ReplaceAll(read(t, "recipe.lua"), "--   ", "")), "recipe.lua")
	must(t, err)
	schema := regexp.MustCompile(`\$schema=(\S+)`).FindStringSubmatch(read(t, "policy.yaml"))[1]
	for _, name := range []string{".luarc.json", schema} {
		must(t, json.Unmarshal([]byte(read(t, name)), new(any)))
	}
}

func TestSecondTimeRenewsOnlyTheDefinitions(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write(".", bindings.All(), io.Discard))
	const definitions = ".cuscript/cuscript.d.lua"
	fresh := read(t, definitions)
	must(t, os.WriteFile("recipe.lua", []byte("mine"), 0o600))
	must(t, os.WriteFile(definitions, []byte(fresh+"stale"), 0o600))

	var out strings.Builder
	must(t, Write(".", bindings.All(), &out))
	if read(t, "recipe.lua") != "mine" || read(t, definitions) != fresh || !strings.Contains(out.String(), "kept  recipe.lua\n") {
		t.Errorf("the recipe is %q after:\n%s", read(t, "recipe.lua"), &out)
	}
	if Write("recipe.lua", nil, io.Discard) == nil {
		t.Error("a file passed for a folder")
	}
}
