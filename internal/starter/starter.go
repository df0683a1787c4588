// Package starter writes the files of a new project.
package starter

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/cuscript/cuscript/internal/reference"
	"github.com/cuscript/cuscript/policies"
	"github.com/cuscript/cuscript/runtime"
)

var (
	//go:embed recipe.lua
	recipe string
	//go:embed policy.yaml
	policy string
	//go:embed luarc.json
	luarc string
)

// Write creates the files in dir, and reports each on out. It renews the
// definitions, which are cuscript's own, and keeps any other file that exists.
func Write(dir string, ops []*runtime.Op, out io.Writer) error {
	for _, file := range []struct {
		name, content string
		flag          int
	}{
		{"recipe.lua", recipe, os.O_EXCL},
		{"policy.yaml", policy, os.O_EXCL},
		{".luarc.json", luarc, os.O_EXCL},
		{".cuscript/cuscript.d.lua", reference.LuaLS(ops), os.O_TRUNC},
		{".cuscript/policy.schema.json", policies.Schema, os.O_TRUNC},
	} {
		path := filepath.Join(dir, file.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		created, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|file.flag, 0o666)
		if errors.Is(err, os.ErrExist) {
			fmt.Fprintln(out, "kept ", path)
			continue
		} else if err != nil {
			return err
		}
		_, err = created.WriteString(file.content)
		if err := errors.Join(err, created.Close()); err != nil {
			return err
		}
		fmt.Fprintln(out, "wrote", path)
	}
	fmt.Fprintf(out, "next: cuscript run %s --policy %s --headless\n", filepath.Join(dir, "recipe.lua"), filepath.Join(dir, "policy.yaml"))
	return nil
}
