"""`serve`, through Lichess's own Python client, and through clients that stall, crowd and hang up."""

import json
import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.request import Request, urlopen

import berserk
import chess
import chess.syzygy
import pytest

from conftest import MATEBASE, matebase

VECTORS = [
    ("3k4/8/3K4/8/8/8/8/R7 w - - 99 80", ("win", 1, 1), ("Ra8#", "loss", -1, None)),
    ("3k4/8/3K4/8/8/8/8/R7 w - - 100 80", ("cursed-win", 1, 1), ("Ra8#", "blessed-loss", -1, None)),
    ("R2k4/8/3K4/8/8/8/8/8 b - - 100 80", ("loss", -1, None), None),
    ("R2k4/8/3K4/8/8/8/8/8 b - - 101 80", ("blessed-loss", -1, None), None),
    ("3k4/8/8/8/3K4/5R2/8/8 w - - 85 80", ("win", 15, 15), ("Rf7", "loss", -14, -14)),
    ("3k4/8/8/8/3K4/5R2/8/8 w - - 86 80", ("cursed-win", 15, 15), ("Rf7", "blessed-loss", -14, -14)),
    ("8/4P3/8/8/8/k7/8/4K3 w - - 99 80", ("win", 1, 13), ("e8=Q", "loss", -12, -12)),
    ("8/4P3/8/8/8/k7/8/4K3 w - - 100 80", ("cursed-win", 1, 13), ("e8=Q", "blessed-loss", -12, -12)),
    ("k7/2Q5/1K6/8/8/8/8/8 b - - 0 1", ("draw", 0, 0), None),
    ("8/8/8/8/8/8/1Rk5/7K b - - 0 1", ("draw", 0, 0), ("Kxb2", "draw", 0, 0)),
]


@contextmanager
def serving(*options, limit="-v unlimited"):
    """Gives the address of a server under this limit of `ulimit`."""
    command = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", MATEBASE, "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def address():
    with serving() as address:
        yield address


def ask(address, path, method="GET"):
    with urlopen(Request(address + path, method=method), timeout=120) as answer:
        return json.load(answer)


def connect(address):
    return socket.create_connection(("127.0.0.1", int(address.split(":")[-1].strip("/"))), timeout=60)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def numbers(position):
    return position["category"], position["dtz"], position["dtm"]


@pytest.mark.parametrize(("fen", "root", "first"), VECTORS)
def test_berserk_gets_the_known_answers(address, fen, root, first):
    answer = berserk.Client(tablebase_url=address).tablebase.standard(fen)
    assert numbers(answer) == root
    assert next(((move["san"], *numbers(move)) for move in answer["moves"]), None) == first


def test_the_second_moves_and_the_rounding_trap(address):
    moves = [berserk.Client(tablebase_url=address).tablebase.standard(VECTORS[i][0])["moves"][1] for i in (4, 9)]
    assert (moves[0]["category"], moves[1]["san"], numbers(moves[1])) == ("blessed-loss", "Kc3", ("win", 31, 31))
    trap = berserk.Client(tablebase_url=address).tablebase.standard("K7/2k5/3n4/8/2b5/8/8/8 w - - 97 128")
    assert trap["category"] == "blessed-loss"


def test_a_stalled_request_is_dropped(address):
    with connect(address) as stalled:
        stalled.sendall(b"GET /standard?fen=")
        assert b"200" not in stalled.recv(100)


def test_small_work_passes_large_and_abandoned_work_is_dropped(address):
    clients = [connect(address) for _ in range(64)]
    for client in clients:
        client.sendall(b"GET /board/position?solve=5&fen=4k3/4p3/8/8/8/8/PP6/4K3_w HTTP/1.1\r\nHost: localhost\r\n\r\n")
    wait_for(lambda: len(ask(address, "board/builds")["jobs"]) == 64)
    assert ask(address, "standard?fen=8/6k1/8/8/8/8/8/4K2R_w_K")["dtm"] == 19
    assert len(ask(address, "board/builds")["jobs"]) == 64
    for client in clients:
        client.close()
    wait_for(lambda: not ask(address, "board/builds")["jobs"])


def test_64_connections_are_served_in_a_gigabyte_of_address_space(tmp_path):
    fens = [VECTORS[4][0], VECTORS[6][0], "8/6k1/8/8/8/8/8/4K2R w K", "8/8/1QK2kr1/8/8/8/8/8 w"] * 160
    with serving("--tables", tmp_path, limit="-v 1000000") as address, ThreadPoolExecutor(64) as clients:
        answers = clients.map(lambda fen: ask(address, f"standard?fen={fen.replace(' ', '_')}")["dtm"], fens)
        assert list(answers) == [15, 13, 19, 45] * 160


def test_a_deleted_table_of_five_men_is_built_again(tables, tmp_path):
    folder = shutil.copytree(tables, tmp_path / "tables")
    table = folder / "KQQQvK.mtb"
    position = "standard?fen=8/8/8/3k4/8/8/8/KQQQ4_b"
    with serving("--build", "--tables", folder) as address:
        for request in [(position,), (position,), ("board/builds?material=KQQQvK", "POST")]:
            table.unlink(missing_ok=True)
            ask(address, *request)
            wait_for(lambda: not ask(address, "board/builds")["jobs"])
            assert table.exists() and ask(address, position)["category"] == "loss"


def test_a_long_dtz_is_that_of_the_syzygy_file_and_precise_only_from_our_table(tmp_path):
    files, own = tmp_path / "syzygy", tmp_path / "own"
    matebase("export", "--syzygy", files, "KBBvKN")
    matebase("build", "--tables", own, "KBBvKN")
    board = chess.Board("8/8/8/5B2/8/1kn5/1B6/3K4 w")
    for options, precise_dtz in [(["--tables", own], 131), (["--syzygy", files], None)]:
        with serving(*options) as address, chess.syzygy.open_tablebase(files) as syzygy:
            answer = berserk.Client(tablebase_url=address).tablebase.standard(board.fen())
            assert (answer["category"], answer["precise_dtz"]) == ("cursed-win", precise_dtz)
            assert answer["dtz"] == syzygy.probe_dtz(board)
            for move in answer["moves"]:
                board.push_uci(move["uci"])
                assert move["dtz"] == syzygy.probe_dtz(board)
                board.pop()
