"""A long list in GTK 4. Arguments: list, and how many rows."""
import sys

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk

view = Gtk.ListBox()
for i in range(1, int(sys.argv[2]) + 1):
    view.append(Gtk.Label(label=f"Row {i}"))
view.connect("row-selected", lambda _, row: print("selected", row.get_child().get_text(), flush=True))

column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
column.append(Gtk.Button(label="Plain"))
column.append(Gtk.ScrolledWindow(child=view, vexpand=True))
Gtk.Window(title="Probe", child=column, default_width=300, default_height=300).present()
GLib.MainLoop().run()
