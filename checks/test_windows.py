"""The Windows program under Wine, beside the native one. MATEBASE_EXE names it."""

import json
import os
import pty
import re
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import chess
import chess.engine
import pytest

from conftest import ROOT, matebase
from wine import WINE, wine

EXE = Path(os.environ.get("MATEBASE_EXE", ROOT / "target/windows/x86_64-pc-windows-gnu/debug/matebase.exe"))
ANSWERS = ROOT / "testdata/answers"
QUEEN = "8/8/1QK2kr1/8/8/8/8/8 w"
FINE = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w"


class Windows:
    """Starts the program in one folder. Its own path has a space and an accent."""

    def __init__(self, environment: dict[str, str], folder: Path) -> None:
        self.drive = Path(environment["WINEPREFIX"], "drive_c")
        self.program = r"C:\Échecs du club\matebase.exe"
        self.command = [*WINE, self.program]
        self.where: dict[str, Any] = {"env": environment, "cwd": folder}

    def start(self, *arguments: object, **streams: Any) -> subprocess.Popen[bytes]:
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE} | streams
        return subprocess.Popen([*self.command, *map(str, arguments)], **self.where, **streams)

    def run(self, *arguments: object, stdin: bytes = b"", status: int = 0) -> bytes:
        """Gives the output or, if a failure is expected, the errors."""
        process = self.start(*arguments, stderr=subprocess.PIPE)
        output, errors = process.communicate(stdin, timeout=600)
        assert process.returncode == status, errors.decode()
        return errors if status else output


@pytest.fixture(scope="module")
def environment() -> Iterator[dict[str, str]]:
    with wine() as environment:
        folder = Path(environment["WINEPREFIX"], "drive_c/Échecs du club")
        folder.mkdir()
        shutil.copy(EXE, folder / "matebase.exe")
        yield environment


@pytest.fixture
def windows(environment: dict[str, str], tmp_path: Path) -> Windows:
    return Windows(environment, tmp_path)


def files(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_it_needs_only_the_libraries_of_windows() -> None:
    headers = subprocess.run(["x86_64-w64-mingw32-objdump", "-p", EXE], capture_output=True, text=True, check=True)
    libraries = re.findall(r"dll name: (\S+)", headers.stdout.lower())
    assert "kernel32.dll" in libraries and not [name for name in libraries if name.startswith("lib")]


def test_both_contest_problems(windows: Windows) -> None:
    cases = (ANSWERS / "queen-vs-rook.in").read_bytes().replace(b"\n", b"\r\n")
    assert windows.run("contest", "queen-vs-rook", stdin=cases) == (ANSWERS / "queen-vs-rook.out").read_bytes()
    duel = ["contest", "victor", "--position", "3k4/8/8/8/3K4/5R2/8/8", "--"]
    assert b"pass" in windows.run(*duel, windows.program, "contest", "frankenstein").lower()


@pytest.mark.parametrize("name", ["pawnless", "pawns", "kingless", "tricky"])
def test_known_answers(windows: Windows, name: str) -> None:
    heading, *lines = (line.split("\t") for line in (ANSWERS / f"{name}.tsv").read_text().splitlines())
    rows = [dict(zip(heading, line, strict=True)) for line in lines]
    rows = [row for row in rows if len(chess.Board(row["fen"]).piece_map()) <= 4]
    said = windows.run("probe", "--json", "--no-store", stdin="\r\n".join(row["fen"] for row in rows).encode())
    answers = map(json.loads, said.splitlines())
    values = [(answer["result"], str(answer["dtm"]).replace("None", "-")) for answer in answers]
    assert len(rows) > 10 and values == [(row["result"], row["dtm"]) for row in rows]


def test_a_proof(windows: Windows) -> None:
    proof = json.loads(windows.run("prove", "--json", "--time", "10m", FINE))
    assert (proof["result"], proof["move"]) == ("win", "Kb1")


def test_a_kept_proof_is_found_by_new_processes_of_windows_and_of_linux(windows: Windows, tmp_path: Path) -> None:
    windows.run("prove", "--keep", "--time", "10m", "--tables", "Dvořák", FINE)
    assert [path.suffix for path in (tmp_path / "Dvořák/proofs").iterdir()] == [".mbp"]
    for run, folder in [(windows.run, "Dvořák"), (matebase, tmp_path / "Dvořák")]:
        assert f"{FINE} - - 0 1: White wins".encode() in run("list", "--tables", folder)
        assert f"ok, {FINE}".encode() in run("verify", "--tables", folder)
        proof = json.loads(run("prove", "--json", "--time", "0s", "--tables", folder, FINE))
        assert (proof["result"], proof["move"], proof["in_time"]) == ("win", "Kb1", True)


def test_two_processes_store_the_files_that_linux_does(windows: Windows, tables: Path, tmp_path: Path) -> None:
    builds = [windows.start("build", "--men", 4, "--tables", r"Dvořák\my tables") for _ in range(2)]
    assert [(build.communicate(timeout=600), build.returncode)[1] for build in builds] == [0, 0]
    stored = files(tmp_path / "Dvořák/my tables")
    assert len(stored) == 35 and stored == {name: (tables / name).read_bytes() for name in stored}
    assert windows.run("verify", "--tables", "Dvořák/my tables").count(b" ok") == 35


def test_a_build_through_the_disk_is_killed_and_goes_on(windows: Windows, tmp_path: Path) -> None:
    thrifty = ["build", "KNNvKB", "--memory", "400MB", "--tables", "windows"]
    checkpoints = tmp_path / "windows/KNNvKB.work/list"
    with windows.start(*thrifty) as killed:
        wait_for(lambda: killed.poll() is not None or checkpoints.exists() and checkpoints.stat().st_size)
        assert killed.poll() is None
        killed.kill()
    windows.run(*thrifty)
    matebase("build", "KNNvKB", "--tables", tmp_path / "linux")
    assert files(tmp_path / "windows") == files(tmp_path / "linux")


def test_exported_syzygy_files_are_those_of_linux_and_are_read(windows: Windows, tmp_path: Path) -> None:
    windows.run("export", "--syzygy", "windows", "KPvK")
    matebase("export", "--syzygy", tmp_path / "linux", "KPvK")
    assert files(tmp_path / "windows") == files(tmp_path / "linux")
    probe = ["probe", "--json", "--no-build", "--tables", "none", "--syzygy", r"C:\none;windows"]
    assert json.loads(windows.run(*probe, "k7/8/2K5/8/8/8/8/7R w"))["source"] == "syzygy"


def test_the_default_folder_is_in_the_local_profile(windows: Windows) -> None:
    assert b"White mates in 23" in windows.run("probe", QUEEN)
    assert list(windows.drive.glob("users/*/AppData/Local/matebase/KQvKR.mtb"))


def test_annotate_takes_a_wildcard_and_keeps_accents(windows: Windows, tmp_path: Path) -> None:
    folder = tmp_path / "Zoé [2020]"
    folder.mkdir()
    games = [folder / "Dvořák.pgn", folder / "Müller.PGN"]
    for path in games:
        path.write_text((ROOT / "testdata/inputs/mistakes.pgn").read_text().replace("Pupil", path.stem))
    expected = matebase("annotate", *games)
    assert "Dvořák".encode() in expected and b"??" in expected
    assert windows.run("annotate", r"Zoé [2020]\*.pgn") == expected
    # The new file fits the pattern too, and is not read.
    assert windows.run("annotate", r"Zoé [2020]\*.pgn", "--output", r"Zoé [2020]\Značky.pgn") == b""
    assert (folder / "Značky.pgn").read_bytes() == expected
    assert b"cannot read *.pgn: no file matches" in windows.run("annotate", "*.pgn", status=1)


@pytest.mark.parametrize("arguments", [[], ["uci"]])
def test_started_by_a_gui_it_is_an_engine_that_mates(windows: Windows, arguments: list[str]) -> None:
    board = chess.Board(QUEEN)
    with chess.engine.SimpleEngine.popen_uci([*windows.command, *arguments], timeout=240, **windows.where) as engine:
        assert engine.analyse(board, chess.engine.Limit(time=240))["score"].relative.mate() == 23
        while not board.is_game_over():
            board.push(engine.play(board, chess.engine.Limit(time=240)).move)
    assert board.is_checkmate() and len(board.move_stack) == 45


def check_board(address: str) -> None:
    with urlopen(address, timeout=240) as page:
        assert page.headers.get_content_type() == "text/html" and b"Matebase" in page.read()
    with urlopen(f"{address}board/main.js", timeout=240) as script:
        assert "javascript" in script.headers.get_content_type()
    with urlopen(f"{address}standard?fen={QUEEN.replace(' ', '_')}", timeout=240) as answer:
        assert json.load(answer)["dtm"] == 45


def test_serve(windows: Windows) -> None:
    with windows.start("serve", "--listen", "127.0.0.1:0") as server:
        try:
            check_board(server.stdout.readline().decode().split()[-1])
        finally:
            server.kill()


def test_a_double_click_opens_a_board_and_a_second_opens_the_same(windows: Windows, tmp_path: Path) -> None:
    """A double click gives a console and no arguments. Wine makes a console of a terminal."""
    try:
        socket.create_server(("127.0.0.1", 9000)).close()
    except OSError:
        pytest.skip("another program has port 9000")
    browser, opened = tmp_path / "browser", tmp_path / "browser.opened"
    browser.write_text('#!/bin/sh\necho "$1" >>"$0.opened"\n')
    browser.chmod(0o755)
    opened.touch()
    setting = [r"HKCU\Software\Wine\WineBrowser", "/v", "Browsers", "/d", str(browser), "/f"]
    subprocess.run([*WINE, "reg", "add", *setting], check=True, **windows.where)
    clicks, descriptors = [], []
    try:
        for _ in range(2):
            descriptors += pty.openpty()
            clicks.append(windows.start(**dict.fromkeys(["stdin", "stdout", "stderr"], descriptors[-1])))
            wait_for(lambda: opened.read_text().count("\n") == len(clicks))
        assert opened.read_text().split() == ["http://127.0.0.1:9000/"] * 2
        assert clicks[1].wait(timeout=240) == 0
        check_board("http://127.0.0.1:9000/")
    finally:
        for click in clicks:
            click.kill()
            click.wait()
        for descriptor in descriptors:
            os.close(descriptor)
