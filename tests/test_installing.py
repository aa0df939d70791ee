"""What gets installed, and what is said where nothing can be."""

import os
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
CHECK = runpy.run_path(str(ROOT / "tools/install/check_computer.py"))


def pins(name):
    lines = (ROOT / name).read_text(encoding="utf-8").splitlines()
    return dict(line.split()[0].split("==") for line in lines if "==" in line)


def bounds(requirements):
    return dict(requirement.split(">=") for requirement in requirements)


def test_the_pins_are_the_lower_bounds_and_students_get_no_tools():
    student = pins("requirements-student.txt")
    del student["ipykernel"]  # JupyterLab brings it
    assert student == bounds(PROJECT["dependencies"])
    assert pins("requirements.txt") == bounds(PROJECT["optional-dependencies"]["dev"])


def test_the_oldest_python_is_the_same_everywhere():
    version = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
    assert PROJECT["requires-python"] == f">={version}"
    assert ".".join(map(str, CHECK["OLDEST"])) == version


@pytest.mark.parametrize(
    ("computer", "advice"),
    [
        (((3, 13), "linux-x86_64", "x86_64"), "needs 3.14 or newer"),
        (((3, 9), "macosx-10.9-universal2", "x86_64"), "Intel Macs"),  # upgrading would not help
        (((3, 15), "macosx-11.0-universal2", "x86_64"), "Intel Macs"),
        (((3, 15), "win-arm64", "ARM64"), "x64"),
        (((3, 15), "win32", "AMD64"), "x64"),
        (((3, 15), "win-amd64", "ARM64"), ""),
        (((3, 14), "macosx-11.0-universal2", "arm64"), ""),
        (((3, 14), "linux-aarch64", "aarch64"), ""),
    ],
)
def test_each_computer_gets_its_advice(computer, advice):
    said = CHECK["obstacle"](*computer)
    assert advice in said and bool(said) == bool(advice)


def test_pip_hears_of_it_before_it_builds():
    pretend = "import sysconfig; sysconfig.get_platform = lambda: 'win-arm64'; import checked_build"
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tools/install")}
    done = subprocess.run([sys.executable, "-c", pretend], env=environment, capture_output=True)
    assert done.returncode == 1 and b"dev container" in done.stderr
    assert b"Traceback" not in done.stderr
