//go:build linux

package e2e

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestSecretsAndPasswordsAppearNowhere(t *testing.T) {
	u := atDesktop(t)
	pad := u.openPad("Pad", 100, 100)
	const value, typed = "tr0ub4dor&3", "correct horse"
	u.env = append(u.env, "APP_PASSWORD="+value)
	u.write("cuscript-out/log", "")
	u.under("secrets: [APP_PASSWORD]", `
		local password = secret("APP_PASSWORD")
		print(password, json.encode(password))
		fill("Password", password)
		fill("Password", "correct" .. " horse")
		print(json.encode(uia.tree()), observe().outline)
		print(pcall(clipboard.set, password))
		print(pcall(fs.write, "cuscript-out/a", password))
		print(pcall(click, password))
		click("City") type_text(password)
		fill("City", password)
		press("mod+a") press("mod+c")
		print(uia.find("City").value, clipboard.get(), ocr().text)
		expect{name = "Password", timeout = 0}:to_have_text("x")`, "--log", "cuscript-out/log").exits(2).lacks(value, typed)
	pad.Until("password " + value)
	pad.Until("password " + typed)
	same(t, u.filesShowing(value))
	same(t, u.filesShowing(typed))
	pictures := slices.DeleteFunc(u.written(), func(path string) bool { return filepath.Ext(path) != ".png" })
	for _, picture := range pictures[len(pictures)-3:] {
		u.cuscript("ocr", picture, "--trace", "off").exits(0, "Balance").lacks("dor&3")
	}

	// A later command still hides the field, and a file's data is not altered.
	u.write("data.txt", value)
	u.under("secrets: [APP_PASSWORD]", `
		print(#fs.read("data.txt"), fs.read("data.txt"))
		screenshot("cuscript-out/later.png")`).exits(0, "11\t[secret]")
	u.cuscript("ocr", "cuscript-out/later.png", "--trace", "off").exits(0, "Balance").lacks("dor&3")

	u.lua(`type_text(secret("APP_PASSWORD"))`).exits(3, `secrets: ["APP_PASSWORD"]`)
	u.lua(`type_text{text = {secret = "APP_PASSWORD"}}`).exits(3)
	u.under("secrets: [UNSET]", `secret("UNSET")`).exits(2, "UNSET is not set")
}
