"""Installs the package as a user would, and runs `wheel/` there. MATEBASE_WHEELS names the wheel's folder.

The tests named `long_` compile all anew, and are run by hand.
"""

import os
import re
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import pytest

from conftest import ROOT

WHEELS = Path(os.environ.get("MATEBASE_WHEELS", ROOT / "target/wheels"))
REQUIREMENTS = ROOT / "checks/requirements.txt"
RUST = {"CARGO_HOME": str(Path.home() / ".cargo"), "RUSTUP_HOME": str(Path.home() / ".rustup")}
MAIN_JOB = "8/8/1QK2kr1/8/8/8/8/8 w"

Run = Callable[..., str]


def new_user(folder: Path) -> Run:
    """Runs the programs of a new virtual environment, with an empty home. Only `pip` finds Rust."""
    home = folder / "home"
    home.mkdir()
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)

    def run(program: str, *arguments: object) -> str:
        environment = (RUST | dict(os.environ) if program == "pip" else {"PATH": os.defpath}) | {"HOME": str(home)}
        command = [folder / "venv/bin" / program, *map(str, arguments)]
        ran = subprocess.run(command, cwd=home, env=environment, stdout=subprocess.PIPE, text=True)
        assert ran.returncode == 0, ran.stdout
        return ran.stdout

    return run


def do_the_main_job(run: Run) -> None:
    assert "White mates in 23.\nBest: Kd5+ Qe3" in run("matebase", "probe", MAIN_JOB)
    assert "KQvKR" in run("matebase", "list")
    assert run("python", "-c", f"import matebase; print(matebase.Tablebase().value({MAIN_JOB!r}).dtm)") == "45\n"


@pytest.fixture(scope="module")
def wheel() -> Path:
    [wheel] = WHEELS.glob("matebase-*-abi3-*.whl")
    return wheel


@pytest.fixture(scope="module")
def run(tmp_path_factory: pytest.TempPathFactory, wheel: Path) -> Run:
    run = new_user(tmp_path_factory.mktemp("user"))
    run("pip", "install", "-q", "--no-index", wheel)
    do_the_main_job(run)
    run("pip", "install", "-q", "--constraint", REQUIREMENTS, "chess", "mypy", "pytest")
    return run


@pytest.fixture(scope="module")
def sdist(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The sdist, made by the oldest maturin that we allow."""
    folder = tmp_path_factory.mktemp("sdist")
    [oldest] = re.findall(r"maturin>=([\d.]+)", (ROOT / "pyproject.toml").read_text())
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "-t", folder, f"maturin=={oldest}"], check=True)
    subprocess.run([folder / "bin/maturin", "sdist", "--out", folder], cwd=ROOT, check=True)
    [sdist] = folder.glob("*.tar.gz")
    return sdist


@pytest.mark.parametrize("name", ["package", "processes", "stand_in"])
def test_the_package_and_its_command(run: Run, name: str) -> None:
    run("pytest", "-q", "-p", "no:cacheprovider", "--noconftest", ROOT / f"checks/wheel/{name}.py")


def test_the_stubs_are_those_of_the_module(run: Run) -> None:
    run("stubtest", "matebase._native")


def test_the_manual_shows_what_really_happens(run: Run) -> None:
    run("python", "-m", "doctest", ROOT / "docs/python.md", ROOT / "docs/programmer.md")


def test_the_wheel_needs_no_glibc_after_2_17(wheel: Path, tmp_path: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        library = archive.extract("matebase/_native.abi3.so", tmp_path)
    symbols = subprocess.run(["objdump", "-T", library], capture_output=True, text=True, check=True).stdout
    assert "manylinux_2_17" in wheel.name and max(map(int, re.findall(r"GLIBC_2\.(\d+)", symbols))) <= 17


def test_the_sdists_lock_file_fits_it(sdist: Path, tmp_path: Path) -> None:
    with tarfile.open(sdist) as archive:
        archive.extractall(tmp_path, filter="data")
    [source] = tmp_path.iterdir()
    subprocess.run(["cargo", "tree", "--locked", "--workspace"], cwd=source, stdout=subprocess.DEVNULL, check=True)


def test_long_the_sdist_installs(sdist: Path, tmp_path: Path) -> None:
    run = new_user(tmp_path)
    run("pip", "install", "-q", "--no-cache-dir", sdist)
    do_the_main_job(run)


def test_long_a_git_url_installs(tmp_path: Path) -> None:
    run = new_user(tmp_path)
    run("pip", "install", "-q", "--no-cache-dir", f"git+{ROOT.as_uri()}")
    do_the_main_job(run)
