"""Buttons under other things, in GTK 4. It prints the clicks that it receives."""
import gi

gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk


def button(label, then=lambda: None, **options):
    widget = Gtk.Button(label=label, **options)
    widget.connect("clicked", lambda _: (print("clicked", label, flush=True), then()))
    return widget


def box(*children, **options):
    widget = Gtk.Box(**options)
    for child in children:
        widget.append(child)
    return widget


def layers(below, above):
    overlay = Gtk.Overlay(child=below, width_request=400, height_request=60)
    overlay.add_overlay(above)
    return overlay


banner = box(Gtk.Label(label="Cookies", hexpand=True), button("Accept", lambda: banner.hide()))
window = Gtk.Window(title="Probe", child=box(
    layers(box(button("Buried")), banner),
    layers(button("Half"), button("Lid", halign=Gtk.Align.CENTER, width_request=200)),
    layers(button("Glazed"), box(Gtk.Label(label="Corner"), can_target=False)),
    layers(button("Marked"), Gtk.Label(label="Draft", can_target=False)),
    orientation=Gtk.Orientation.VERTICAL,
))
window.set_titlebar(Gtk.HeaderBar())
window.present()
GLib.MainLoop().run()
