//go:build linux

package atspi

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cuscript/cuscript/internal/desktop"
)

const chromiumFlag = "--force-renderer-accessibility"

// Enable returns the arguments and the extra environment with which program
// exposes a full tree. It changes no setting of the desktop: switching
// ScreenReaderEnabled on would start the screen reader.
func Enable(program string, args []string) (newArgs []string, env desktop.Env) {
	env = desktop.Env{
		"NO_AT_BRIDGE=0",                     // GTK 3
		"GTK_A11Y=atspi",                     // GTK 4; lifts an inherited "none"
		"QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1", // Qt 5 and 6
		"ACCESSIBILITY_ENABLED=1",            // Chromium and Electron
		"GNOME_ACCESSIBILITY=1",              // Firefox
		"SAL_USE_VCLPLUGIN=gtk3",             // LibreOffice
	}
	if isChromium(program) && !slices.Contains(args, chromiumFlag) {
		args = append([]string{chromiumFlag}, args...)
	}
	return args, env
}

// isChromium knows browsers by name, and Electron applications by the resource
// file beside the program or above its launcher.
func isChromium(program string) bool {
	for _, name := range []string{"chromium", "chrome", "google-chrome", "microsoft-edge", "brave", "vivaldi", "opera", "electron"} {
		if base := filepath.Base(program); base == name || strings.HasPrefix(base, name+"-") {
			return true
		}
	}
	path, err := filepath.EvalSymlinks(program)
	if err != nil {
		return false
	}
	return slices.ContainsFunc([]string{".", ".."}, func(folder string) bool {
		_, err := os.Stat(filepath.Join(filepath.Dir(path), folder, "chrome_100_percent.pak"))
		return err == nil
	})
}
