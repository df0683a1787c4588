"""Finds a control with dogtail. The last argument is its name."""

from hasty_dogtail import named

from accessible import box
from timing import ARGS, report

report(lambda: {"box": box(named(ARGS[2]))})
