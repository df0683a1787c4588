"""The Qt probe, after an empty registration by the same process."""
import os
import runpy

from gi.repository import Gio, GLib

ROOT = "/org/a11y/atspi/accessible/root"


def call(bus, name, path, interface, method, arguments=None):
    return bus.call_sync(name, path, interface, method, arguments, None, 0, -1, None)


(address,) = call(Gio.bus_get_sync(Gio.BusType.SESSION), "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress")
flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
shell = Gio.DBusConnection.new_for_address_sync(address, flags, None, None)
call(shell, "org.a11y.atspi.Registry", ROOT, "org.a11y.atspi.Socket", "Embed",
     GLib.Variant("((so))", ((shell.get_unique_name(), ROOT),)))
runpy.run_path(os.path.join(os.path.dirname(__file__), "qt.py"))
