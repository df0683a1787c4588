"""Clicks a calculator's keys with dogtail, and polls its display. The last arguments are steps, as key=display."""

import time

from hasty_dogtail import named

from accessible import application
from timing import ARGS, report

TIMEOUT = 5


def recipe() -> None:
    display = application().findChild(lambda node: node.roleName == "text" and node.showing)
    for step in ARGS[2:]:
        key, expected = step.split("=")
        named(key).click()
        deadline = time.monotonic() + TIMEOUT
        while (shown := display.text.strip()) != expected:
            if time.monotonic() > deadline:
                raise TimeoutError(f"after {key} the display shows {shown!r}, not {expected!r}")


report(recipe)
