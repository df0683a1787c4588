//go:build linux

package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cuscript/cuscript/internal/desktop/desktoptest"
	"github.com/cuscript/cuscript/internal/desktop/headless"
)

// forms holds the same form in each toolkit.
const forms = "internal/desktop/atspi/testdata/"

// heard waits for a line that starts with prefix from an application.
type heard func(prefix string)

// openPage shows a page in Chromium. The page posts what it receives to /say.
func (u *user) openPage(page, control string, flags ...string) heard {
	said := make(chan string, 1000)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.Path == "/say" {
			said <- string(body)
		} else {
			http.ServeFile(w, r, inRepo(page))
		}
	}))
	u.t.Cleanup(server.Close)
	flags = append(flags, "--no-first-run", "--disable-background-networking", "--disable-component-update", "--app="+server.URL)
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	launch := []string{"apps", "launch", "chromium", "--allow-launch", "chromium"}
	for _, flag := range flags {
		launch = append(launch, "--args="+flag)
	}
	u.cuscript(launch...).exits(0)
	u.focus("Probe", control)
	return func(prefix string) {
		u.t.Helper()
		for deadline := time.After(desktoptest.Patience); ; {
			select {
			case line := <-said:
				if strings.HasPrefix(line, prefix) {
					return
				}
			case <-deadline:
				u.t.Fatalf("the page did not say %q", prefix)
			}
		}
	}
}

// openForm shows the form, away from the origin.
func (u *user) openForm(toolkit string, scale string) heard {
	if toolkit == "chromium" {
		return u.openPage(forms+"form.html", "Plain", "--force-device-scale-factor="+scale)
	}
	u.Env = append(u.Env, "GDK_SCALE="+scale, "QT_SCALE_FACTOR="+scale)
	app := u.Run(python, inRepo(forms+toolkit+".py"), "30")
	u.focus("Probe", "Plain")
	u.lua(`windows.move{"Probe", x = 130, y = 70}`).exits(0)
	return func(prefix string) {
		u.t.Helper()
		app.Until(prefix)
	}
}

func TestFormInEveryToolkit(t *testing.T) {
	for _, toolkit := range []string{"gtk3", "gtk4", "qt", "chromium"} {
		for _, scale := range []string{"1", "2"} {
			t.Run(toolkit+" at scale "+scale, func(t *testing.T) {
				u := atDesktopWith(t, headless.Options{Width: 1920, Height: 1400})
				hear := u.openForm(toolkit, scale)
				for _, step := range [][2]string{
					{`click("Plain")`, "clicked Plain"},
					{`uia.invoke("Plain")`, "clicked Plain"},
					{`expect(uia.invoke{name = "Bold", nth = 1}):to_be_checked()`, "toggled Bold"},
					{`expect("Agree"):to_be_checked(false) click("Agree") expect("Agree"):to_be_checked()`, "toggled Agree"},
					{`fill("City", "Tromsø") fill("City", "Bodø") expect("City"):to_have_value("Bodø")`, "city Bodø"},
					{`fill("Count", 42)`, "count 42"},
					{`fill("Colour", "Red") fill("Colour", "Blue") expect("Colour"):to_have_value("Blue")`, "colour Blue"},
					{`fill("Search", "words") expect{role = "text", value = "words"}:to_be_focused() click("Far")`, "clicked Far"},
					{`click("Vanish") wait_gone("Vanish") click("Front")`, "clicked Front"},
				} {
					u.lua(step[0]).exits(0)
					hear(step[1])
				}
				if toolkit != "chromium" {
					u.lua(`fill("Count", 999)`).exits(1, "from 0 to ")
				}
				u.lua(`fill("Fixed", "changed")`).exits(1, "read-only")
				u.lua(`click{name = "Locked", timeout = 0.1}`).exits(1, "disabled")
				u.lua(`click{name = "Rear", timeout = 0.1}`).exits(1, "no control matches")
				u.cuscript("uia", "tree").exits(0, "Bodø").lacks("hunter2")
				if toolkit != "chromium" {
					u.lua(`menu{"File", "Export"}`).exits(0)
					hear("clicked Export")
					u.lua(`click("Second") click("Rear") uia.invoke("Ask") click("Yes") click("Row 1")`).exits(0)
					hear("clicked Rear")
					hear("clicked Yes")
					hear("selected Row 1")
				}
			})
		}
	}
}

func TestBackgroundLeavesPointerAndFocusAlone(t *testing.T) {
	for _, toolkit := range []string{"gtk3", "gtk4", "qt"} {
		t.Run(toolkit, func(t *testing.T) {
			u := atDesktop(t)
			hear := u.openForm(toolkit, "1")
			front := u.openPad("Front", 100, 50)
			pointer := u.Output("xdotool", "getmouselocation")
			u.lua(`
				click{name = "Plain", window = "Probe", background = true}
				fill{name = "City", with = "Oslo", window = "Probe", background = true}
				uia.set_value{name = "Count", with = 7, window = "Probe"}`).exits(0)
			hear("clicked Plain")
			hear("city Oslo")
			hear("count 7")
			for _, impossible := range []string{
				`type_text{"x", background = true}`, `double_click{name = "Plain", window = "Probe", background = true}`,
				`click{x = 200, y = 200, background = true}`, `scroll{"down", background = true}`,
			} {
				u.lua(impossible).exits(1, "cannot run in the background")
			}
			same(t, front.received())
			same(t, []string{u.Output("xdotool", "getmouselocation"), u.Output("xdotool", "getactivewindow", "getwindowname")}, pointer, "Front\n")
		})
	}
}

func TestFileDialogs(t *testing.T) {
	for _, probe := range []string{"pad.py", "dialogs_gtk4.py", "dialogs_qt.py"} {
		t.Run(probe, func(t *testing.T) {
			u := atDesktop(t)
			app := u.Run(python, inRepo("e2e/testdata/"+probe), "Pad", "0", "0")
			u.focus("Pad", "Open")
			u.write("my data/größe.txt", "")
			u.write("my data/größe.txt.bak", "")
			u.write("cuscript-out/old.txt", "")
			for _, step := range [][2]string{
				{`click("Open") dialog.open("my data/größe.txt")`, "my data/größe.txt"},
				{`click("Folder") dialog.folder("my data")`, "my data"},
				{`click("Save") dialog.save("cuscript-out/new/a b.txt")`, "cuscript-out/new/a b.txt"},
				{`click("Save") dialog.save{"cuscript-out/old.txt", overwrite = true}`, "cuscript-out/old.txt"},
			} {
				u.lua(step[0]).exits(0)
				chosen, _ := app.Until("file ")
				same(t, []string{chosen}, filepath.Join(u.dir, step[1]))
			}
			u.lua(`dialog.save("cuscript-out/old.txt")`).exits(1, "overwrite = true")
			u.lua(`dialog.open{"my data/größe.txt", timeout = 0}`).exits(1, "no file dialog is open")
		})
	}
}

func TestCoversAndLongLists(t *testing.T) {
	for _, toolkit := range []string{"gtk3", "gtk4", "qt"} {
		t.Run(toolkit, func(t *testing.T) {
			u := atDesktop(t)
			layers := u.Run(python, inRepo(forms+"layers_"+toolkit+".py"))
			u.focus("Probe", "Accept")
			u.lua(`click{name = "Buried", timeout = 0.3}`).exits(1, "covered by", "Cookies")
			u.lua(`click("Half") click("Accept") click("Buried") windows.close()`).exits(0)
			_, before := layers.Until("clicked Buried")
			same(t, before, "clicked Half", "clicked Accept")

			list := u.Run(python, inRepo(forms+"lists_"+toolkit+".py"), "list", "300")
			u.focus("Probe", "Row 3")
			u.lua(`for _, row in ipairs{"Row 290", "Row 3"} do click{name = row, timeout = 30} end`).exits(0)
			list.Until("selected Row 290")
			list.Until("selected Row 3")
		})
	}
}

func TestDragAndDropInChromium(t *testing.T) {
	u := atDesktop(t)
	hear := u.openPage("e2e/testdata/drag.html", "Parcel")
	u.lua(`drag("Parcel", "Bin")`).exits(0)
	hear("dropped parcel")
}
