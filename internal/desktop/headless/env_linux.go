package headless

import (
	"crypto/rand"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cuscript/cuscript/internal/desktop"
)

const (
	sessionBus = "DBUS_SESSION_BUS_ADDRESS"
	// marker tells the janitor which processes belong to a desktop.
	marker = "CUSCRIPT_PRIVATE_DESKTOP"
)

// leadsOutside lists the variables that would tie a program to the user's own
// desktop or files.
var leadsOutside = []string{
	"DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "AT_SPI_BUS_ADDRESS", "SESSION_MANAGER", "DESKTOP_SESSION",
	"DESKTOP_STARTUP_ID", "XDG_CURRENT_DESKTOP", "XDG_SESSION_DESKTOP", "XDG_ACTIVATION_TOKEN",
	"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "NO_AT_BRIDGE",
	"GTK_IM_MODULE", "QT_IM_MODULE", "XMODIFIERS", "GTK_MODULES", "QT_QPA_PLATFORMTHEME",
}

func privateEnv(dir string, withheld []string) desktop.Env {
	own := desktop.Env{
		marker + "=" + dir,
		"HOME=" + filepath.Join(dir, "home"),
		"TMPDIR=" + filepath.Join(dir, "tmp"),
		"XDG_RUNTIME_DIR=" + filepath.Join(dir, "run"),
		"XAUTHORITY=" + filepath.Join(dir, "Xauthority"),
		sessionBus + "=unix:path=" + filepath.Join(dir, "run", "bus"),
		"XDG_SESSION_TYPE=x11", "GDK_BACKEND=x11", "QT_QPA_PLATFORM=xcb",
		// The session's helper daemons are slow to start, and there is no GPU.
		"GIO_USE_VFS=local", "GTK_USE_PORTAL=0", "ADW_DISABLE_PORTAL=1", "GSETTINGS_BACKEND=keyfile", "GSK_RENDERER=cairo",
	}
	inherited := desktop.Env(slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(leadsOutside, name) || slices.Contains(withheld, name) || own.Get(name) != ""
	}))
	if inherited.Get("LANG") == "" {
		// Containers and CI set no locale, and programs would drop all but ASCII.
		own = append(own, "LANG=C.UTF-8")
	}
	return append(inherited, own...)
}

// cookie is the secret without which the X server refuses a client.
type cookie [16]byte

func newCookie() (c cookie) {
	_, _ = rand.Read(c[:])
	return c
}

// write saves an Xauthority file. The server reads it before it has chosen a
// display number, and some clients need that number, so it is written twice.
func (c cookie) write(path, display string) error {
	const familyLocal = 256
	host, err := os.Hostname()
	if err != nil {
		return err
	}
	entry := binary.BigEndian.AppendUint16(nil, familyLocal)
	for _, field := range []string{host, display, "MIT-MAGIC-COOKIE-1", string(c[:])} {
		entry = append(binary.BigEndian.AppendUint16(entry, uint16(len(field))), field...)
	}
	// A server that found the file empty would let every local user in.
	if err := os.WriteFile(path+".new", entry, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
