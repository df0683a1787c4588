"""Buttons under other things, in GTK 3. It prints the clicks that it receives."""
import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gtk

START, CENTER = Gtk.Align.START, Gtk.Align.CENTER


def button(label, then=lambda: None, **options):
    widget = Gtk.Button(label=label, **options)
    widget.connect("clicked", lambda _: (print("clicked", label, flush=True), then()))
    return widget


def box(*children, **options):
    widget = Gtk.Box(**options)
    for child in children:
        widget.add(child)
    return widget


def layers(below, above, passes_input=False):
    overlay = Gtk.Overlay(child=below, width_request=400, height_request=60)
    overlay.add_overlay(above)
    overlay.set_overlay_pass_through(above, passes_input)
    return overlay


banner = box(Gtk.Label(label="Cookies", hexpand=True), button("Accept", lambda: banner.hide()))
opener = button("Open", lambda: popover.popup())
popover = Gtk.Popover(relative_to=opener, position=Gtk.PositionType.BOTTOM, modal=False)
popover.add(Gtk.Label(label="Tip", width_request=200, height_request=90, visible=True))

window = Gtk.Window(title="Probe")
window.add(box(
    layers(box(button("Buried"), height_request=120), banner),
    layers(button("Half"), button("Lid", halign=CENTER, width_request=200)),
    layers(button("Glazed"), box(button("Corner", valign=START)), passes_input=True),
    layers(button("Marked"), Gtk.Label(label="Draft"), passes_input=True),
    opener,
    button("Shaded", halign=CENTER, margin_top=30, margin_bottom=90),
    orientation=Gtk.Orientation.VERTICAL,
))
banner.set_properties(halign=START, width_request=300)
window.show_all()
Gtk.main()
