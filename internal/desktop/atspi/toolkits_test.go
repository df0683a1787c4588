//go:build linux

package atspi_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/cuscript/cuscript/internal/desktop"
)

var toolkits = []string{"gtk3", "gtk4", "qt", "chromium"}

func inToolkits(t *testing.T, names []string, test func(t *testing.T, toolkit string)) {
	t.Parallel()
	for _, toolkit := range names {
		t.Run(toolkit, func(t *testing.T) { t.Parallel(); test(t, toolkit) })
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got error %v, want %v", got, want)
	}
}

// Qt reports a toggle button as a check box.
func toggleRole(toolkit string) desktop.Role {
	if toolkit == "qt" {
		return desktop.RoleCheckBox
	}
	return desktop.RoleButton
}

func TestControlsMeanTheSameInEveryToolkit(t *testing.T) {
	inToolkits(t, toolkits, func(t *testing.T, toolkit string) {
		s := newSession(t)
		s.probe(toolkit, 3)

		plain := s.find(desktop.RoleButton, "Plain")
		if !plain.States.Has(desktop.Showing|desktop.Enabled) || plain.Window == 0 || len(plain.Children) > 0 {
			t.Errorf("plain button: %+v", plain)
		}
		if (toolkit == "gtk3" || toolkit == "chromium") && plain.ID != "plain" {
			t.Errorf("ID is %q", plain.ID)
		}
		locked := s.find(desktop.RoleButton, "Locked")
		if locked.States.Has(desktop.Enabled) {
			t.Error("a button in a disabled parent is enabled")
		}
		wantError(t, s.driver.Invoke(s.ctx, locked, ""), desktop.ErrUnsupported)
		wantError(t, s.driver.Invoke(s.ctx, plain, "fly"), desktop.ErrUnsupported)
		s.waitGone(desktop.RoleButton, "Rear")

		s.wantNoneCovered()

		s.invoke(desktop.RoleButton, "Plain")
		s.heard("clicked Plain")
		bold := s.find(toggleRole(toolkit), "Bold")
		must(t, s.driver.Invoke(s.ctx, bold, ""))
		s.heard("toggled Bold")
		s.until(bold, func() bool { return bold.States.Has(desktop.Checked) })

		doomed := s.find(desktop.RoleButton, "Vanish")
		s.click(desktop.RoleButton, "Vanish")
		s.until(doomed, func() bool { return !doomed.States.Has(desktop.Showing) })

		checkFields(t, s, toolkit)

		must(t, s.driver.Reveal(s.ctx, s.find(desktop.RoleButton, "Far"), desktop.Anywhere))
		s.click(desktop.RoleButton, "Far")
		s.heard("clicked Far")
	})
}

func checkFields(t *testing.T, s *session, toolkit string) {
	secretRole := desktop.RolePassword
	if toolkit == "gtk4" {
		secretRole = desktop.RoleText
	}
	if secret := s.find(secretRole, "Secret:"); secret.Value != "" {
		t.Errorf("a password reads %q", secret.Value)
	}
	fixed := s.find(desktop.RoleText, "Fixed:")
	if fixed.Value != "as is" || fixed.States.Has(desktop.Editable) || !fixed.States.Has(desktop.Enabled) {
		t.Errorf("read-only field: %+v", fixed)
	}
	wantError(t, s.driver.SetValue(s.ctx, fixed, "x"), desktop.ErrUnsupported)

	city := s.find(desktop.RoleText, "City:")
	if err := s.driver.SetValue(s.ctx, city, "Tromsø"); toolkit == "chromium" {
		wantError(t, err, desktop.ErrUnsupported)
		s.click(desktop.RoleText, "City:")
		s.until(city, func() bool { return city.States.Has(desktop.Focused) })
		_, err = s.x.Keyboard.Type(s.ctx, "Oslo", func() error { return nil })
		must(t, err)
		s.heard("city Oslo")
		s.until(city, func() bool { return city.Value == "Oslo" })
	} else {
		must(t, err)
		s.heard("city Tromsø")
		s.until(city, func() bool { return city.Value == "Tromsø" })
	}

	count := s.find(desktop.RoleSpinButton, "Count:")
	wantError(t, s.driver.SetValue(s.ctx, count, "many"), desktop.ErrUnsupported)
	must(t, s.driver.SetValue(s.ctx, count, "42"))
	s.until(count, func() bool { return count.Value == "42" })

	colour := s.find(desktop.RoleComboBox, "Colour:")
	if colour.Value != "Red" {
		t.Errorf("the combo box reads %q", colour.Value)
	}
	wantError(t, s.driver.SetValue(s.ctx, colour, "Mauve"), desktop.ErrUnsupported)
	if err := s.driver.SetValue(s.ctx, colour, "blue"); toolkit == "qt" || toolkit == "gtk4" {
		wantError(t, err, desktop.ErrUnsupported)
	} else {
		must(t, err)
		s.heard("colour Blue")
		s.until(colour, func() bool { return colour.Value == "Blue" })
	}
}

func TestClicksLandAtEveryScale(t *testing.T) {
	inToolkits(t, toolkits, func(t *testing.T, toolkit string) {
		for _, scale := range []string{"1", "2"} {
			t.Run(scale, func(t *testing.T) {
				s := newSession(t, "GDK_SCALE="+scale, "QT_SCALE_FACTOR="+scale)
				s.probe(toolkit, 3, "--force-device-scale-factor="+scale)
				s.click(desktop.RoleCheckBox, "Agree")
				s.heard("toggled Agree")
				if toolkit == "chromium" {
					s.click(desktop.RoleButton, "New Tab")
					s.waitGone(desktop.RoleButton, "Plain")
					return
				}
				s.click(desktop.RoleTab, "Second")
				s.click(desktop.RoleButton, "Rear")
				s.heard("clicked Rear")
				s.waitGone(desktop.RoleButton, "Front")
				if !s.find(desktop.RoleTab, "Second").States.Has(desktop.Selected) {
					t.Error("the current tab is not selected")
				}

				s.click(desktop.RoleMenuItem, "File")
				s.click(desktop.RoleMenuItem, "Export")
				s.heard("clicked Export")
				s.waitGone(desktop.RoleMenuItem, "Export")

				itemRole := desktop.RoleListItem
				if toolkit == "gtk3" {
					itemRole = desktop.RoleMenuItem
				}
				s.waitGone(itemRole, "Blue")
				s.invoke(desktop.RoleComboBox, "Colour:")
				s.click(itemRole, "Blue")
				s.heard("colour Blue")
			})
		}
	})
}

func TestDialogsDoNotHang(t *testing.T) {
	inToolkits(t, []string{"gtk3", "gtk4", "qt"}, func(t *testing.T, toolkit string) {
		s := newSession(t)
		s.probe(toolkit, 3)
		main := s.find(desktop.RoleButton, "Ask").Window
		s.invoke(desktop.RoleButton, "Ask")
		s.heard("clicked Ask")
		s.click(desktop.RoleButton, "Yes")
		s.heard("clicked Yes")
		s.waitGone(desktop.RoleButton, "Yes")

		s.invoke(desktop.RoleButton, "Browse")
		s.find(desktop.RoleButton, "Cancel")
		field := s.find(desktop.RoleText, map[string]string{"gtk3": "Name:", "gtk4": "Name:", "qt": "File name:"}[toolkit])
		path := s.Env.Get("HOME") + "/note.txt"
		must(t, s.driver.SetValue(s.ctx, field, path))
		save := s.find(desktop.RoleButton, "Save")
		s.until(save, func() bool { return save.States.Has(desktop.Enabled) })
		if save.Window == main || !slices.ContainsFunc(s.windows(), func(w desktop.Window) bool { return w.ID == save.Window }) {
			t.Errorf("the dialog's button is in window %d", save.Window)
		}
		must(t, s.driver.Invoke(s.ctx, save, ""))
		s.heard("file " + path)
	})
}
