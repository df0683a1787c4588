package repl

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/term"

	"github.com/cuscript/cuscript/runtime/trace"
)

// entersText finds the lines that may hold a password, which stay off the disk.
var entersText = regexp.MustCompile(`(?i)type_text|fill|set_value|clipboard\.set|\bwith\b|passw`)

// loadHistory fills history from earlier sessions, and returns a function that
// stores a line. A history that cannot be kept is no reason to stop.
func loadHistory(history term.History) (remember func(line string)) {
	const kept = 100
	store, err := trace.Store()
	if err != nil {
		return func(string) {}
	}
	path := filepath.Join(filepath.Dir(store), "repl-history")
	data, _ := os.ReadFile(path)
	lines := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	for _, line := range lines {
		history.Add(line)
	}
	return func(line string) {
		if strings.TrimSpace(line) != "" && !entersText.MatchString(line) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
			lines = append(lines[max(0, len(lines)-kept+1):], line)
			_ = os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600)
		}
	}
}
