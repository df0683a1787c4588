"""The probe form in GTK 3. It prints what it receives. Argument: table rows."""
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk


def say(*words):
    print(*words, flush=True)


def button(label, then=lambda: None):
    widget = Gtk.Button.new_with_mnemonic(label)
    widget.connect("clicked", lambda _: (say("clicked", label.replace("_", "")), then()))
    return widget


def labelled(text, field):
    row = Gtk.Box()
    row.add(Gtk.Label(label=text, use_underline=True, mnemonic_widget=field))
    row.add(field)
    return row


def scrolled(child):
    area = Gtk.ScrolledWindow(min_content_height=90)
    area.add(child)
    return area


def ask():
    dialog = Gtk.Dialog(title="Question", transient_for=window, modal=True)
    dialog.get_content_area().add(button("Yes", lambda: dialog.response(1)))
    dialog.show_all()
    dialog.run()
    dialog.destroy()


def browse():
    dialog = Gtk.FileChooserDialog(title="Save file", transient_for=window, action=Gtk.FileChooserAction.SAVE)
    dialog.add_buttons("_Cancel", 0, "_Save", Gtk.ResponseType.OK)
    dialog.run()
    say("file", dialog.get_filename())
    dialog.destroy()


item = Gtk.MenuItem.new_with_mnemonic("_Export")
item.connect("activate", lambda _: say("clicked Export"))
file_menu = Gtk.MenuItem(label="_File", use_underline=True, submenu=Gtk.Menu())
file_menu.get_submenu().add(item)
bar = Gtk.MenuBar()
bar.add(file_menu)

plain = button("_Plain")
plain.get_accessible().set_accessible_id("plain")
bold = Gtk.ToggleButton(label="Bold")
bold.connect("toggled", lambda _: say("toggled Bold"))
agree = Gtk.CheckButton(label="Agree")
agree.connect("toggled", lambda _: say("toggled Agree"))
city = Gtk.Entry()
city.connect("changed", lambda w: say("city", w.get_text()))
count = Gtk.SpinButton.new_with_range(0, 100, 1)
count.connect("value-changed", lambda w: say("count", w.get_value_as_int()))
colour = Gtk.ComboBoxText()
for name in ("Red", "Green", "Blue"):
    colour.append_text(name)
colour.set_active(0)
colour.connect("changed", lambda w: say("colour", w.get_active_text()))
locked = Gtk.Box(sensitive=False)
locked.add(button("Locked"))
doomed = button("Vanish", lambda: doomed.destroy())

tabs = Gtk.Notebook()
tabs.append_page(button("Front"), Gtk.Label(label="First"))
tabs.append_page(button("Rear"), Gtk.Label(label="Second"))

tall = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
tall.add(Gtk.Box(height_request=900))
tall.add(button("Far"))

rows = Gtk.ListStore(str, str)
for i in range(int(sys.argv[1])):
    rows.append([f"Row {i}", f"Note {i}"])
table = Gtk.TreeView(model=rows)
for i, title in enumerate(("Title", "Note")):
    table.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=i))
table.get_selection().connect("changed", lambda s: s.get_selected()[1] and say("selected", rows[s.get_selected()[1]][0]))

left = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for widget in (bar, plain, bold, agree, locked, doomed, button("Ask", ask), button("Browse", browse), tabs):
    left.add(widget)
right = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for widget in (
    labelled("_City:", city),
    labelled("Secret:", Gtk.Entry(text="hunter2", visibility=False)),
    labelled("Fixed:", Gtk.Entry(text="as is", editable=False)),
    Gtk.Entry(placeholder_text="Search"),
    labelled("Count:", count),
    labelled("Colour:", colour),
    scrolled(tall),
    scrolled(table),
):
    right.add(widget)
columns = Gtk.Box()
columns.add(left)
columns.add(right)
window = Gtk.Window(title="Probe")
window.add(columns)
window.connect("destroy", Gtk.main_quit)
window.show_all()
Gtk.main()
