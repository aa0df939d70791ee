"""Hatchling, after a look at the computer. pip runs this before it fetches any library."""

from check_computer import stop_if_unsuitable

stop_if_unsuitable()

from hatchling.build import *  # noqa: E402, F403
