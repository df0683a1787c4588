"""The probe form in GTK 4. It prints what it receives. Argument: list rows."""
import sys

import gi

gi.require_version("Gtk", "4.0")
from gi.repository import Gio, GLib, Gtk


def say(*words):
    print(*words, flush=True)


def button(label, then=lambda: None):
    widget = Gtk.Button.new_with_mnemonic(label)
    widget.connect("clicked", lambda _: (say("clicked", label.replace("_", "")), then()))
    return widget


def box(*children, **options):
    widget = Gtk.Box(**options)
    for child in children:
        widget.append(child)
    return widget


def column(*children):
    return box(*children, orientation=Gtk.Orientation.VERTICAL)


def labelled(text, field):
    return box(Gtk.Label(label=text, use_underline=True, mnemonic_widget=field), field)


def scrolled(child):
    return Gtk.ScrolledWindow(min_content_height=90, child=child)


def ask():
    dialog = Gtk.Dialog(title="Question", transient_for=window, modal=True)
    dialog.get_content_area().append(button("Yes", dialog.destroy))
    dialog.present()


def browse():
    dialog = Gtk.FileChooserDialog(title="Save file", transient_for=window, action=Gtk.FileChooserAction.SAVE)
    dialog.add_buttons("_Cancel", 0, "_Save", Gtk.ResponseType.OK)
    dialog.connect("response", lambda *_: (say("file", dialog.get_file().get_path()), dialog.destroy()))
    dialog.present()


export = Gio.SimpleAction(name="export")
export.connect("activate", lambda *_: say("clicked Export"))
actions = Gio.SimpleActionGroup()
actions.add_action(export)
file_menu = Gio.Menu()
file_menu.append("_Export", "probe.export")
menus = Gio.Menu()
menus.append_submenu("_File", file_menu)

bold = Gtk.ToggleButton(label="Bold")
bold.connect("toggled", lambda _: say("toggled Bold"))
agree = Gtk.CheckButton(label="Agree")
agree.connect("toggled", lambda _: say("toggled Agree"))
city = Gtk.Entry()
city.connect("changed", lambda w: say("city", w.get_text()))
count = Gtk.SpinButton.new_with_range(0, 100, 1)
count.connect("value-changed", lambda w: say("count", w.get_value_as_int()))
colour = Gtk.DropDown.new_from_strings(["Red", "Green", "Blue"])
colour.connect("notify::selected", lambda w, _: say("colour", w.get_selected_item().get_string()))
doomed = button("Vanish", lambda: doomed.get_parent().remove(doomed))

tabs = Gtk.Notebook()
tabs.append_page(button("Front"), Gtk.Label(label="First"))
tabs.append_page(button("Rear"), Gtk.Label(label="Second"))

cells = Gtk.SignalListItemFactory()
cells.connect("setup", lambda _, row: row.set_child(Gtk.Label()))
cells.connect("bind", lambda _, row: row.get_child().set_label(row.get_item().get_string()))
rows = Gtk.SingleSelection(model=Gtk.StringList.new([f"Row {i}" for i in range(int(sys.argv[1]))]))
rows.connect("notify::selected", lambda *_: say("selected", rows.get_selected_item().get_string()))

left = column(
    Gtk.PopoverMenuBar(menu_model=menus), button("_Plain"), bold, agree,
    box(button("Locked"), sensitive=False), doomed, button("Ask", ask), button("Browse", browse), tabs,
)
right = column(
    labelled("_City:", city),
    labelled("Secret:", Gtk.Entry(text="hunter2", visibility=False)),
    labelled("Fixed:", Gtk.Entry(text="as is", editable=False)),
    Gtk.Entry(placeholder_text="Search"),
    labelled("Count:", count),
    labelled("Colour:", colour),
    scrolled(column(Gtk.Box(height_request=900), button("Far"))),
    scrolled(Gtk.ListView(model=rows, factory=cells)),
)
window = Gtk.Window(title="Probe", child=box(left, right))
window.set_titlebar(Gtk.HeaderBar())  # The window then draws its own frame.
window.insert_action_group("probe", actions)
window.present()
GLib.MainLoop().run()
