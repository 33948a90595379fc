"""Checks against other people's programs. MATEBASE names our binary."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MATEBASE = os.environ.get("MATEBASE", str(ROOT / "target/debug/matebase"))
os.environ["PATH"] += ":/usr/games:/usr/sbin"


def matebase(*arguments, stdin=b""):
    return subprocess.run([MATEBASE, *map(str, arguments)], input=stdin, stdout=subprocess.PIPE, check=True).stdout


@pytest.fixture(scope="session", autouse=True)
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    os.environ["MATEBASE_TABLES"] = str(folder)
    matebase("build", "--men", 4)
    return folder
