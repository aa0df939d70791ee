"""Say at once if this Python cannot install the course, and what to do about it.

Usage: python tools/install/check_computer.py

It has to run on old Pythons too, so it uses no newer syntax.
"""

import platform
import sys
import sysconfig

OLDEST = (3, 14)
CONTAINER = "Or use the dev container, in Docker or GitHub Codespaces: see docs/installing.md."


def obstacle(version: "tuple[int, int]", built_for: str, processor: str) -> str:
    """Return what stands in the way, if anything. `built_for` is sysconfig's platform."""
    if built_for.startswith("macosx") and processor == "x86_64":
        return (
            "This Python is for Intel Macs, for which Numba has no build.\n"
            "If your Mac has Apple silicon, install Python from python.org and use that."
        )
    if built_for in ("win-arm64", "win32"):
        return (
            "This Python is for ARM or 32-bit Windows, for which pyarrow has no build.\n"
            "Install the 64-bit (x64) Python from python.org, which also runs on ARM, or use WSL."
        )
    if version < OLDEST:
        return (
            f"This is Python {version[0]}.{version[1]}, and topiclab needs "
            f"{OLDEST[0]}.{OLDEST[1]} or newer.\nInstall it from python.org, delete the folder "
            ".venv if you have one, and try again."
        )
    return ""


def stop_if_unsuitable() -> None:
    reason = obstacle(sys.version_info[:2], sysconfig.get_platform(), platform.machine())
    if reason:
        sys.exit(f"\ntopiclab cannot be installed here. {reason}\n{CONTAINER}\n")


if __name__ == "__main__":
    stop_if_unsuitable()
