//go:build linux

package e2e

import (
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cuscript/cuscript/bindings"
	"github.com/cuscript/cuscript/runtime"
)

// aimed holds a call of each primitive at the focused pad, whose title is W and
// whose canvas is at X, Y, with the exit code that it gets if the pad is denied.
var aimed = map[string]struct {
	lua    string
	denied int
}{
	"apps.close":                 {`apps.close()`, 3},
	"apps.launch":                {`apps.launch("xterm")`, 3},
	"apps.list":                  {`apps.list()`, 0},
	"click":                      {`click{x = X, y = Y}`, 3},
	"clipboard.get":              {`clipboard.get()`, 0},
	"clipboard.set":              {`clipboard.set("x")`, 0},
	"crop":                       {`crop{screenshot(), region = {X, Y, 9, 9}}`, 0},
	"csv.read":                   {`csv.read("a.csv")`, 0},
	"dialog.folder":              {`dialog.folder(".")`, 3},
	"dialog.open":                {`dialog.open("a.csv")`, 3},
	"dialog.save":                {`dialog.save("cuscript-out/a")`, 3},
	"double_click":               {`double_click{x = X, y = Y}`, 3},
	"drag":                       {`drag{path = {{10, Y}, {1300, Y}}}`, 3},
	"expect.to_be_checked":       {`expect("Send"):to_be_checked(false)`, 3},
	"expect.to_be_enabled":       {`expect("Send"):to_be_enabled()`, 3},
	"expect.to_be_focused":       {`expect("City"):to_be_focused()`, 3},
	"expect.to_be_hidden":        {`expect("Nothing"):to_be_hidden()`, 3},
	"expect.to_be_visible":       {`expect{name = "Send", app = "pad.py"}:to_be_visible()`, 3},
	"expect.to_have_count":       {`expect("Twin"):to_have_count(2)`, 3},
	"expect.to_have_text":        {`expect{name_contains = "Bal", window = W}:to_have_text{contains = "47"}`, 3},
	"expect.to_have_value":       {`expect("City"):to_have_value("")`, 3},
	"expect.to_match_screenshot": {`expect{box = {X, Y, 20, 20}, timeout = 0}:to_match_screenshot("canvas.png")`, 1},
	"expect.to_match_tree":       {`expect("Send"):to_match_tree("send.txt")`, 3},
	"fill":                       {`fill("City", "x")`, 3},
	"fs.read":                    {`fs.read("a.csv")`, 0},
	"fs.write":                   {`fs.write("cuscript-out/a.txt", "x")`, 0},
	"highlight":                  {`highlight{name = "Send", duration = 0}`, 3},
	"hold":                       {`hold("a", 0.01)`, 3},
	"match_image":                {`assert(match_image("canvas.png"))`, 1},
	"match_image_all":            {`assert(match_image_all("canvas.png")[1])`, 1},
	"menu":                       {`menu{"File", "Export"}`, 3},
	"monitors":                   {`monitors()`, 0},
	"mouse_down":                 {`mouse_down()`, 3},
	"mouse_up":                   {`mouse_up()`, 3},
	"move":                       {`move{x = X + 9, y = Y}`, 3},
	"observe":                    {`observe()`, 0},
	"ocr":                        {`ocr{region = {0, 0, 1400, 1000}}`, 0},
	"pixel":                      {`pixel(X, Y)`, 0},
	"position":                   {`position()`, 0},
	"press":                      {`press("enter")`, 3},
	"right_click":                {`right_click{x = X, y = Y}`, 3},
	"screenshot":                 {`screenshot()`, 0},
	"scroll":                     {`scroll("down")`, 3},
	"secret":                     {`assert(not pcall(secret, "HOME"))`, 0},
	"sleep":                      {`sleep(0)`, 0},
	"type_text":                  {`type_text("x")`, 3},
	"uia.find":                   {`assert(uia.find{name = "Send", region = {0, 0, 1400, 1000}})`, 1},
	"uia.find_all":               {`uia.find_all{role = "label"}`, 3},
	"uia.inspect":                {`uia.inspect()`, 3},
	"uia.invoke":                 {`uia.invoke("Send")`, 3},
	"uia.set_value":              {`uia.set_value("City", "x")`, 3},
	"uia.tree":                   {`uia.tree{window = windows.list()[1]}`, 3},
	"wait_for":                   {`wait_for{text = "Send", timeout = 0}`, 1},
	"wait_gone":                  {`wait_gone("Nothing")`, 3},
	"wait_idle":                  {`wait_idle(0)`, 0},
	"wait_image":                 {`wait_image{"canvas.png", timeout = 0}`, 1},
	"windows.active":             {`windows.active()`, 0},
	"windows.close":              {`windows.close(W)`, 3},
	"windows.focus":              {`windows.focus(windows.list()[1])`, 3},
	"windows.list":               {`windows.list()`, 0},
	"windows.maximize":           {`windows.maximize()`, 3},
	"windows.minimize":           {`windows.minimize{app = "pad.py"}`, 3},
	"windows.move":               {`windows.move{W, x = 0, y = 0}`, 3},
	"windows.resize":             {`windows.resize{W, w = 600, h = 600}`, 3},
	"windows.restore":            {`windows.restore(W)`, 3},
}

// walkPrimitives makes every call of aimed at a pad, and checks that it receives nothing.
func walkPrimitives(t *testing.T, title, policy string, check func(op *runtime.Op, r *run)) *user {
	u := atDesktop(t)
	pad := u.openPad(title+" of Ada", 100, 100)
	x, y := u.canvas(title)
	u.write("a.csv", "a\n1\n")
	u.write("send.txt", `button "Send"`)
	u.cuscript("screenshot", "canvas.png", "--region", fmt.Sprint(x, ",", y, ",20,20"), "--policy", "permissive", "--trace", "off").exits(0)
	u.Output("xdotool", "mousemove", fmt.Sprint(x), fmt.Sprint(y))
	pad.Until(fmt.Sprint("move ", x, y))
	windows := func() string { return u.Output("xwininfo", "-name", title+" of Ada") }
	before := windows()
	for _, op := range bindings.All() {
		t.Run(op.Name, func(t *testing.T) {
			call, known := aimed[op.Name]
			if !known {
				t.Fatal("add this primitive to the table")
			}
			source := fmt.Sprintf("local W, X, Y = %q, %d, %d print(json.encode{(%s)})", title, x, y, call.lua)
			check(op, u.in(t).lua(source, "--policy", policy))
			same(t, pad.received())
		})
	}
	same(t, []string{windows()}, before)
	return u
}

func TestEveryPrimitiveUnderObserveOnly(t *testing.T) {
	u := walkPrimitives(t, "Notes", "observe-only", func(op *runtime.Op, r *run) {
		if op.Kind == runtime.Act || op.Name == "fs.write" {
			r.exits(3, "actions.deny", "preset observe-only")
		} else {
			r.exits(0)
		}
	})
	// What the next test must not find is there to be found.
	if len(u.filesShowing("4711")) == 0 || len(u.picturesOfTheCanvas()) == 0 {
		t.Error("a permitted pad left no text or picture")
	}
}

func TestEveryPrimitiveAtADeniedWindow(t *testing.T) {
	u := walkPrimitives(t, "My Bank", "guarded", func(op *runtime.Op, r *run) {
		r.exits(aimed[op.Name].denied).lacks("4711", "of Ada", "#ff00ff")
	})
	same(t, u.filesShowing("Balance"))
	same(t, u.filesShowing("of Ada"))
	same(t, u.picturesOfTheCanvas())
}

// written lists the files of the traces and of cuscript-out.
func (u *user) written() (paths []string) {
	for _, root := range []string{u.traces, filepath.Join(u.dir, "cuscript-out")} {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return paths
}

func (u *user) filesShowing(text string) (paths []string) {
	for _, path := range u.written() {
		if data, _ := os.ReadFile(path); filepath.Ext(path) != ".png" && strings.Contains(string(data), text) {
			paths = append(paths, path)
		}
	}
	return paths
}

// picturesOfTheCanvas lists the written pictures that have the pad's magenta.
func (u *user) picturesOfTheCanvas() (paths []string) {
	for _, path := range u.written() {
		if filepath.Ext(path) != ".png" {
			continue
		}
		data, _ := os.ReadFile(path)
		picture, err := png.Decode(strings.NewReader(string(data)))
		if err != nil {
			u.t.Fatal(path, err)
		}
		if hasMagenta(picture) {
			paths = append(paths, path)
		}
	}
	return paths
}

func hasMagenta(picture image.Image) bool {
	box := picture.Bounds()
	for y := box.Min.Y; y < box.Max.Y; y += 3 {
		for x := box.Min.X; x < box.Max.X; x += 3 {
			if r, g, b, _ := picture.At(x, y).RGBA(); r == 0xffff && g == 0 && b == 0xffff {
				return true
			}
		}
	}
	return false
}
