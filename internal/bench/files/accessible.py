"""What the accessibility peers share. Their first arguments are a key of CACHES, and the application."""

import functools

import pyatspi
from gi.repository import Atspi, GLib

from timing import ARGS

CACHES = {
    "nothing": None,
    "facts": Atspi.Cache(Atspi.Cache.DEFAULT & ~Atspi.Cache.CHILDREN),
    "all": Atspi.Cache.DEFAULT,
}
CACHE = CACHES[ARGS[0]]


@functools.cache
def _connect() -> Atspi.Accessible:
    app = next(app for app in pyatspi.Registry.getDesktop(0) if app.name == ARGS[1])
    if CACHE:
        app.set_cache_mask(CACHE)
    return app


def application() -> Atspi.Accessible:
    """Looks the application up on first use, so that a cold figure pays for that as cuscript's does."""
    app = _connect()
    # The cache is right only once the events that have arrived are handled.
    while CACHE and GLib.MainContext.default().iteration(False):
        pass
    return app


def box(node: Atspi.Accessible) -> dict[str, int]:
    extents = node.get_extents(Atspi.CoordType.SCREEN)
    return {"x": extents.x, "y": extents.y, "w": extents.width, "h": extents.height}
