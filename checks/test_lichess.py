"""`serve`, through Lichess's own Python client, and through a client that stalls."""

import socket
import subprocess

import berserk
import pytest

from conftest import MATEBASE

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


@pytest.fixture(scope="module")
def address():
    with subprocess.Popen([MATEBASE, "serve", "--listen", "127.0.0.1:0"], stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().split()[-1]
        server.terminate()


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
    with socket.create_connection(("127.0.0.1", int(address.split(":")[-1].strip("/"))), timeout=60) as stalled:
        stalled.sendall(b"GET /standard?fen=")
        assert b"200" not in stalled.recv(100)
