"""A GTK 3 window that prints all that it receives. SIGUSR1 prints "synced" after it.

Usage: pad.py TITLE X Y
"""
import signal
import sys

import gi

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk

MODIFIERS = {"ctrl": Gdk.ModifierType.CONTROL_MASK, "shift": Gdk.ModifierType.SHIFT_MASK}


def say(*words):
    print(*words, flush=True)


def chord(event, name):
    return "+".join([key for key, mask in MODIFIERS.items() if event.get_state()[1] & mask] + [str(name)])


def report(event):
    x, y = (int(n) for n in event.get_root_coords()[-2:])
    match event.type:
        case Gdk.EventType.BUTTON_PRESS:
            say("down", chord(event, event.get_button()[1]), x, y)
        case Gdk.EventType.BUTTON_RELEASE:
            say("up", event.get_button()[1], x, y)
        case Gdk.EventType.DOUBLE_BUTTON_PRESS:
            say("double")
        case Gdk.EventType.MOTION_NOTIFY:
            say("move", x, y)
        case Gdk.EventType.SCROLL:
            say("scroll", chord(event, event.get_scroll_direction()[1].value_nick))
        case Gdk.EventType.KEY_PRESS:
            say("key", chord(event, Gdk.keyval_name(event.get_keyval()[1])))
        case Gdk.EventType.KEY_RELEASE:
            say("keyup", Gdk.keyval_name(event.get_keyval()[1]))
    Gtk.main_do_event(event)


def on_signal():
    Gdk.Display.get_default().sync()
    GLib.idle_add(say, "synced", priority=GLib.PRIORITY_LOW)
    return True


def button(label, then=lambda: None):
    widget = Gtk.Button(label=label)
    widget.connect("clicked", lambda _: (say("clicked", label), then()))
    return widget


def field(name, **options):
    entry = Gtk.Entry(**options)
    entry.get_accessible().set_name(name)
    entry.connect("changed", lambda _: say(name.lower(), entry.get_text()))
    return entry


def browse(action):
    dialog = Gtk.FileChooserDialog(title="Choose", transient_for=window, action=action)
    dialog.add_buttons("_Cancel", Gtk.ResponseType.CANCEL, "_Take", Gtk.ResponseType.ACCEPT)
    dialog.set_default_response(Gtk.ResponseType.ACCEPT)
    dialog.set_do_overwrite_confirmation(True)
    if dialog.run() == Gtk.ResponseType.ACCEPT:
        say("file", dialog.get_filename())
    dialog.destroy()


def submenu(label, *items):
    parent = Gtk.MenuItem(label=label, submenu=Gtk.Menu())
    for item in items:
        parent.get_submenu().add(item)
    return parent


def item(label):
    widget = Gtk.MenuItem(label=label)
    widget.connect("activate", lambda _: say("chose", label))
    return widget


bar = Gtk.MenuBar()
bar.add(submenu("File", item("Export"), submenu("Recent", item("Ledger"))))

canvas = Gtk.DrawingArea(height_request=120)
canvas.get_accessible().set_name("Canvas")
canvas.add_events(
    Gdk.EventMask.BUTTON_PRESS_MASK | Gdk.EventMask.BUTTON_RELEASE_MASK
    | Gdk.EventMask.POINTER_MOTION_MASK | Gdk.EventMask.SCROLL_MASK
)
canvas.connect("draw", lambda _, pen: (pen.set_source_rgb(1, 0, 1), pen.paint()))
canvas.connect("realize", lambda _: canvas.get_window().set_event_compression(False))

parcel, bin_ = Gtk.Button(label="Parcel"), Gtk.Button(label="Bin")
parcel.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
parcel.drag_source_add_text_targets()
parcel.connect("drag-data-get", lambda _, __, data, *___: data.set_text("parcel", -1))
bin_.drag_dest_set(Gtk.DestDefaults.ALL, [], Gdk.DragAction.COPY)
bin_.drag_dest_add_text_targets()
bin_.connect("drag-data-received", lambda _, __, x, y, data, *___: say("dropped", data.get_text()))

later = button("Later")
later.set_sensitive(False)
city = field("City")
rows = [
    [bar],
    [Gtk.Label(label="Balance 4711")],
    [city, field("Password", visibility=False)],
    [button("Send"), button("Twin"), button("Twin")],
    [button("Enable", lambda: GLib.timeout_add(300, later.set_sensitive, True)), later],
    [button(name, lambda action=action: browse(action)) for name, action in (
        ("Open", Gtk.FileChooserAction.OPEN),
        ("Save", Gtk.FileChooserAction.SAVE),
        ("Folder", Gtk.FileChooserAction.SELECT_FOLDER),
    )],
    [parcel, bin_],
    [canvas],
]
column = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
for widgets in rows:
    row = Gtk.Box(homogeneous=True)
    for widget in widgets:
        row.add(widget)
    column.add(row)

window = Gtk.Window(title=sys.argv[1])
window.add(column)
window.move(int(sys.argv[2]), int(sys.argv[3]))
window.connect("destroy", lambda _: (say("closed"), Gtk.main_quit()))
window.show_all()
city.grab_focus()
Gdk.event_handler_set(report)
GLib.unix_signal_add(GLib.PRIORITY_LOW, signal.SIGUSR1, on_signal)
Gtk.main()
