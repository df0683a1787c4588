"""A GTK 4 window whose buttons open the three file dialogs. It prints what is chosen."""
import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk


def browse(_, action):
    dialog = Gtk.FileChooserDialog(title="Choose", transient_for=window, modal=True, action=action)
    dialog.add_buttons("_Cancel", Gtk.ResponseType.CANCEL, "_Take", Gtk.ResponseType.ACCEPT)
    dialog.set_default_response(Gtk.ResponseType.ACCEPT)
    dialog.connect("response", lambda *_: (print("file", dialog.get_file().get_path(), flush=True), dialog.destroy()))
    dialog.present()


row = Gtk.Box()
for name, action in (("Open", "OPEN"), ("Save", "SAVE"), ("Folder", "SELECT_FOLDER")):
    button = Gtk.Button(label=name)
    button.connect("clicked", browse, getattr(Gtk.FileChooserAction, action))
    row.append(button)
window = Gtk.Window(title="Pad", child=row)
window.present()
GLib.MainLoop().run()
