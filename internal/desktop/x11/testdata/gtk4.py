"""A GTK 4 window with the title given. F9 prints its text and clears it."""
import json
import sys

import gi

gi.require_version("Gtk", "4.0")
gi.require_version("Gdk", "4.0")
from gi.repository import Gdk, GLib, Gtk


def on_key(_, keyval, *__):
    if keyval == Gdk.KEY_F9:
        print("text", json.dumps(view.props.buffer.props.text), flush=True)
        view.props.buffer.props.text = ""


view = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
window = Gtk.Window(title=sys.argv[1], default_width=400, default_height=300, child=Gtk.ScrolledWindow(child=view))
keys = Gtk.EventControllerKey(propagation_phase=Gtk.PropagationPhase.CAPTURE)
keys.connect("key-pressed", on_key)
window.add_controller(keys)
view.grab_focus()
window.present()
GLib.MainLoop().run()
