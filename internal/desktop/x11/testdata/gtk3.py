"""Prints what a GTK 3 window receives. F9 prints its text and clears it.

Usage: gtk3.py TITLE [shadows]
"""
import itertools
import json
import sys

import cairo
import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, Gtk

MODIFIERS = {
    "ctrl": Gdk.ModifierType.CONTROL_MASK,
    "alt": Gdk.ModifierType.MOD1_MASK,
    "shift": Gdk.ModifierType.SHIFT_MASK,
    "caps": Gdk.ModifierType.LOCK_MASK,
}


def say(*words):
    print(*words, flush=True)


def held(event):
    return [name for name, mask in MODIFIERS.items() if event.state & mask]


def on_key(_, event):
    name = Gdk.keyval_name(event.keyval)
    say("key", "+".join(held(event) + [name or "none"]))
    if name == "F9":
        say("text", json.dumps(view.props.buffer.props.text))
        view.props.buffer.props.text = ""
    elif name == "F8":
        dialog = Gtk.Dialog(title="question", transient_for=window, modal=True)
        dialog.show_all()
    elif name == "F7":
        overlay = Gtk.Window(type=Gtk.WindowType.POPUP, title="overlay")
        overlay.move(0, 0)
        overlay.resize(800, 600)
        overlay.input_shape_combine_region(cairo.Region(cairo.RectangleInt(0, 0, 20, 20)))
        overlay.show()


def on_press(_, event):
    if event.type == Gdk.EventType.BUTTON_PRESS:
        say("press", "+".join(held(event) + [str(event.button)]), int(event.x_root), int(event.y_root))
        window.props.title = f"clicks: {next(clicks)}"
        if event.button == 3:
            menu.popup_at_pointer(event)
    return True


clicks = itertools.count(1)
window = Gtk.Window(title=sys.argv[1], default_width=400, default_height=300)
if "shadows" in sys.argv:
    window.set_titlebar(Gtk.HeaderBar(title=sys.argv[1]))
view = Gtk.TextView(cursor_visible=False, wrap_mode=Gtk.WrapMode.CHAR)
pad = Gtk.EventBox(above_child=True)
pad.add_events(Gdk.EventMask.SCROLL_MASK)
scroller = Gtk.ScrolledWindow()
scroller.add(view)
pad.add(scroller)
window.add(pad)
menu, item = Gtk.Menu(), Gtk.MenuItem(label="Choose me")
menu.append(item)
menu.show_all()

item.connect("activate", lambda _: say("chosen"))
pad.connect("button-press-event", on_press)
pad.connect("button-release-event", lambda _, event: say("release", event.button))
pad.connect("scroll-event", lambda _, event: say("scroll", event.direction.value_nick))
window.connect("key-press-event", on_key)
window.connect("key-release-event", lambda _, event: say("up", Gdk.keyval_name(event.keyval)))
window.connect("destroy", lambda _: (say("closed"), Gtk.main_quit()))
window.show_all()
view.grab_focus()
Gtk.main()
