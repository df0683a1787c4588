"""An application with something for every primitive to work on. Its Status field says what it last received."""

import signal
from typing import Callable

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402


def named(widget: Gtk.Widget, name: str) -> Gtk.Widget:
    widget.get_accessible().set_name(name)
    return widget


def button(label: str, action: Callable[[], object]) -> Gtk.Button:
    widget = Gtk.Button(label=label, focus_on_click=False)
    widget.connect("clicked", lambda _: action())
    return widget


class Probe(Gtk.Window):
    def __init__(self) -> None:
        super().__init__(title="Probe", default_width=480)
        self.presses = 0
        self.pressed_at = (0.0, 0.0)
        self.status = named(Gtk.Entry(text="ready", editable=False, can_focus=False), "Status")
        self.city = named(Gtk.Entry(), "City")
        self.city.connect("changed", lambda entry: self.say(entry.get_text()))
        self.connect("key-release-event", self.on_key)

        column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL, spacing=4)
        for widget in (
            self.menu_bar(), self.status, self.city, self.buttons(), self.dialog_buttons(), self.pad(),
            Gtk.CheckButton(label="Remember", active=True), Gtk.Label(label="Quarterly figures"),
            named(Gtk.Label(label="<span background='#204a87' foreground='#fce94f' size='20000'>Kx7</span>",
                            use_markup=True, halign=Gtk.Align.START), "Swatch"),
        ):
            column.add(widget)
        self.add(column)
        self.move(100, 100)
        self.city.grab_focus()

    def say(self, text: str) -> None:
        self.status.set_text(text)

    def reset(self) -> None:
        self.presses = 0
        self.city.set_text("")
        self.say("ready")

    def menu_bar(self) -> Gtk.MenuBar:
        bar, top, menu, item = Gtk.MenuBar(), Gtk.MenuItem(label="File"), Gtk.Menu(), Gtk.MenuItem(label="Export")
        item.connect("activate", lambda _: self.say("exported"))
        menu.append(item)
        top.set_submenu(menu)
        bar.append(top)
        return bar

    def buttons(self) -> Gtk.Box:
        row = Gtk.Box(homogeneous=True)
        row.add(button("Send", lambda: self.say("sent")))
        row.add(button("Reset", self.reset))
        row.add(button("Count", lambda: self.say(str(self.presses))))
        row.add(button("Note", self.open_note))
        return row

    def open_note(self) -> None:
        note = Gtk.Window(title="Note")
        note.add(Gtk.Label(label="A second window"))
        note.move(900, 100)
        note.show_all()

    def dialog_buttons(self) -> Gtk.Box:
        row = Gtk.Box(homogeneous=True)
        row.add(button("Open", lambda: self.choose(Gtk.FileChooserAction.OPEN)))
        row.add(button("Save", lambda: self.choose(Gtk.FileChooserAction.SAVE)))
        row.add(button("Folder", lambda: self.choose(Gtk.FileChooserAction.SELECT_FOLDER)))
        return row

    def choose(self, action: Gtk.FileChooserAction) -> None:
        def on_response(dialog: Gtk.FileChooserDialog, _response: int) -> None:
            self.say(GLib.path_get_basename(dialog.get_filename() or "cancelled"))
            dialog.destroy()

        dialog = Gtk.FileChooserDialog(title="Choose", transient_for=self, modal=True, action=action)
        dialog.add_buttons("Cancel", Gtk.ResponseType.CANCEL, "Choose", Gtk.ResponseType.ACCEPT)
        dialog.set_default_response(Gtk.ResponseType.ACCEPT)
        dialog.connect("response", on_response)
        dialog.show()

    def pad(self) -> Gtk.Widget:
        """Returns an area that takes the pointer and never repaints."""
        pad = named(Gtk.DrawingArea(height_request=120), "Pad")
        pad.add_events(Gdk.EventMask.BUTTON_PRESS_MASK | Gdk.EventMask.BUTTON_RELEASE_MASK | Gdk.EventMask.SCROLL_MASK)
        pad.connect("button-press-event", self.on_press)
        pad.connect("button-release-event", self.on_release)
        pad.connect("scroll-event", lambda *_: self.say("scrolled"))
        return pad

    def on_press(self, _pad: Gtk.Widget, event: Gdk.EventButton) -> None:
        if event.type == Gdk.EventType.BUTTON_PRESS:
            self.presses += 1
            self.pressed_at = (event.x, event.y)

    def on_release(self, _pad: Gtk.Widget, event: Gdk.EventButton) -> None:
        # Later presses leave the status alone, so that a run of clicks paints nothing.
        if self.presses <= 2:
            gesture = "clicked" if (event.x, event.y) == self.pressed_at else "dragged"
            self.say(f"{gesture} button {event.button} x{self.presses}")

    def on_key(self, _window: Gtk.Widget, event: Gdk.EventKey) -> None:
        if event.keyval == Gdk.KEY_F5:
            self.say("F5")


signal.signal(signal.SIGINT, signal.SIG_DFL)
GLib.set_prgname("probe")
Probe().show_all()
print("ready", flush=True)
GLib.MainLoop().run()
