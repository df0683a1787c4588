package headless_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/cuscript/cuscript/internal/desktop"
	"github.com/cuscript/cuscript/internal/desktop/desktoptest"
	"github.com/cuscript/cuscript/internal/desktop/headless"
)

func TestMain(m *testing.M) { os.Exit(desktoptest.Main(m)) }

func TestDesktopIsReadyWhenStartReturns(t *testing.T) {
	d := desktoptest.Start(t, headless.Options{Width: 800, Height: 600})
	root := d.Output("xprop", "-root")
	for _, want := range []string{"_NET_SUPPORTING_WM_CHECK(WINDOW)", "AT_SPI_BUS", "_NET_DESKTOP_GEOMETRY(CARDINAL) = 800, 600"} {
		if !strings.Contains(root, want) {
			t.Errorf("the root window lacks %s:\n%s", want, root)
		}
	}
	if files, err := os.ReadDir(d.Env.Get("HOME")); err != nil || len(files) > 0 {
		t.Errorf("HOME holds %v, %v; want it empty", files, err)
	}
}

func TestDisplayRefusesClientsWithoutTheCookie(t *testing.T) {
	d := desktoptest.Start(t, headless.Options{NoWindowManager: true})
	d.Output("xdpyinfo")
	stranger := d.Command("xdpyinfo")
	stranger.Env = append(stranger.Env, "XAUTHORITY=/dev/null")
	if output, err := stranger.CombinedOutput(); err == nil || !strings.Contains(string(output), "Authorization required") {
		t.Errorf("a client without the cookie got %v: %.200s", err, output)
	}
	if info, err := os.Stat(d.Env.Get("XAUTHORITY")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the cookie file is %v, %v; want mode 0600", info, err)
	}
}

func TestMissingProgramNamesItsPackage(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := headless.Start(context.Background(), headless.Options{})
	if missing, ok := errors.AsType[*desktop.MissingError](err); !ok || missing.Fix != "sudo apt-get install xvfb" {
		t.Errorf("got %#v", err)
	}
}

func TestServerFailureGivesItsOutput(t *testing.T) {
	_, err := headless.Start(context.Background(), headless.Options{ServerArgs: []string{"-nonsense"}})
	if err == nil || !strings.Contains(err.Error(), "Unrecognized option: -nonsense") {
		t.Errorf("got %.300v", err)
	}
}
