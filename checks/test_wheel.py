"""Installs the wheel as a user would, and runs `wheel/` there. MATEBASE_WHEELS names the wheel's folder."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import ROOT

WHEELS = Path(os.environ.get("MATEBASE_WHEELS", ROOT / "target/wheels"))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    home = tmp_path_factory.mktemp("user")
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)

    def run(program, *arguments):
        subprocess.run([home / "venv/bin" / program, *arguments], cwd=home, check=True)

    [wheel] = WHEELS.glob("matebase-*-abi3-*.whl")
    run("pip", "install", "-q", "--no-index", wheel)
    run("python", "-c", "import matebase; assert matebase.Tablebase().value('k7/8/2K5/8/8/8/8/7R w').dtm == 3")
    run("pip", "install", "-q", "--constraint", ROOT / "checks/requirements.txt", "chess", "mypy", "pytest")
    return run


def test_the_package_and_its_command(run):
    run("pytest", "-q", "-p", "no:cacheprovider", "--noconftest", ROOT / "checks/wheel/package.py")


def test_the_stubs_are_those_of_the_module(run):
    run("stubtest", "matebase._native")


def test_the_manual_shows_what_really_happens(run):
    run("python", "-m", "doctest", ROOT / "docs/python.md")
