//go:build linux

// Package xdg finds and starts applications on a freedesktop.org system.
package xdg

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"
	"gopkg.in/ini.v1"

	"github.com/cuscript/cuscript/internal/desktop"
)

// Apps implements desktop.Apps.
type Apps struct {
	// Env is the desktop's environment.
	Env desktop.Env
	// Accessible adds what switches a program's accessibility on.
	Accessible func(program string, args []string) ([]string, desktop.Env)
}

// Installed reads the menu's desktop entries. An entry hides those of the same
// name in later folders.
func (a Apps) Installed() ([]desktop.App, error) {
	folders := append(
		[]string{cmp.Or(a.Env.Get("XDG_DATA_HOME"), filepath.Join(a.Env.Get("HOME"), ".local", "share"))},
		filepath.SplitList(cmp.Or(a.Env.Get("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"))...)
	var apps []desktop.App
	seen := map[string]bool{}
	for _, folder := range slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) }) {
		entries := os.DirFS(filepath.Join(folder, "applications"))
		// Folders that are absent or unreadable hold no applications.
		_ = fs.WalkDir(entries, ".", func(path string, _ fs.DirEntry, _ error) error {
			id, isEntry := strings.CutSuffix(strings.ReplaceAll(path, "/", "-"), ".desktop")
			if isEntry && !seen[id] {
				seen[id] = true
				data, _ := fs.ReadFile(entries, path)
				if app, ok := parseEntry(id, data); ok {
					apps = append(apps, app)
				}
			}
			return nil
		})
	}
	return apps, nil
}

func parseEntry(id string, data []byte) (desktop.App, bool) {
	file, err := ini.LoadSources(ini.LoadOptions{
		IgnoreInlineComment: true, IgnoreContinuation: true, PreserveSurroundedQuote: true,
		SkipUnrecognizableLines: true, KeyValueDelimiters: "=",
	}, data)
	if err != nil {
		return desktop.App{}, false
	}
	entry := file.Section("Desktop Entry")
	text := func(key string) string { return entry.Key(key).Value() }
	// An unlisted entry for a file type is a handler, such as one that runs a
	// Java archive or a Windows program, rather than an application.
	handler := text("NoDisplay") == "true" && text("MimeType") != ""
	command, err := shlex.Split(strings.ReplaceAll(text("Exec"), `\\`, `\`))
	command = slices.DeleteFunc(command, func(arg string) bool { return len(arg) == 2 && arg[0] == '%' })
	if err != nil || len(command) == 0 || handler || text("Type") != "Application" || text("Hidden") == "true" || text("Terminal") == "true" {
		return desktop.App{}, false
	}
	return desktop.App{
		ID: id, Name: text("Name"), Command: command, WindowName: text("StartupWMClass"),
		Categories: strings.FieldsFunc(text("Categories"), func(r rune) bool { return r == ';' }),
	}, true
}
