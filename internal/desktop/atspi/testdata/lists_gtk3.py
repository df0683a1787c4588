"""A long list in GTK 3. Arguments: table, tree or list, and how many rows."""
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

kind, count = sys.argv[1], int(sys.argv[2])


def say_cursor(view):
    path, column = view.get_cursor()
    print("selected", rows[path][view.get_columns().index(column) if column else 0], flush=True)


if kind == "list":
    view = Gtk.ListBox()
    for i in range(1, count + 1):
        view.add(Gtk.Label(label=f"Row {i}"))
    view.connect("row-selected", lambda _, row: print("selected", row.get_child().get_text(), flush=True))
else:
    rows, parent = Gtk.TreeStore(str, str), None
    for i in range(1, count + 1):
        row = rows.append(None if i % 10 == 1 else parent, [f"Row {i}", f"Note {i}"])
        if kind == "tree" and i % 10 == 1:
            parent = row
    view = Gtk.TreeView(model=rows)
    for i, title in enumerate(("Title", "Note")):
        view.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=i))
        view.get_column(i).set_min_width(350)
    view.expand_all()
    view.connect("cursor-changed", say_cursor)

column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
column.add(Gtk.Button(label="Plain"))
column.add(Gtk.ScrolledWindow(child=view, vexpand=True))
window = Gtk.Window(title="Probe", child=column, default_width=300, default_height=300)
window.show_all()
Gtk.main()
