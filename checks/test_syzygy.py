"""Exported Syzygy files, read by python-chess and by Stockfish."""

import json
import random
import subprocess

import chess
import chess.engine
import chess.syzygy
import pytest

from conftest import matebase

WDL = {"loss": -2, "draw": 0, "win": 2}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("syzygy")
    matebase("export", "--syzygy", folder, "--men", 4)
    return folder


def boards(ending, count):
    """Random boards, with either colour named first. Half have just had a move, which may allow en passant."""
    rng = random.Random(ending)
    white, black = ending.split("v")
    while count:
        board = chess.Board(None)
        men = map(chess.Piece.from_symbol, white + black.lower())
        board.set_piece_map(dict(zip(rng.sample(range(64), 4), men, strict=False)))
        board.turn = rng.random() < 0.5
        if not board.is_valid():
            continue
        if rng.random() < 0.5 and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
        board.halfmove_clock = 0
        count -= 1
        yield chess.Board((board.mirror() if rng.random() < 0.5 else board).fen())


def answers(positions):
    lines = matebase("probe", "--json", stdin="\n".join(board.fen() for board in positions).encode())
    return zip(positions, map(json.loads, lines.splitlines()), strict=True)


def test_python_chess_reads_our_values(folder):
    endings = list(chess.syzygy.tablenames(piece_count=4))
    assert sorted(path.stem for path in folder.iterdir()) == sorted(2 * endings)
    positions = [board for ending in endings for board in boards(ending, 60)]
    positions += map(chess.Board, ["8/8/8/8/pP6/8/8/k3K3 b - b3", "8/8/8/7K/1k3pP1/8/8/8 b - g3"])
    with chess.syzygy.open_tablebase(folder) as tablebase:
        for board, answer in answers(positions):
            wdl = WDL[answer["result"]]
            assert tablebase.probe_wdl(board) == wdl, board.fen()
            # A reader gives -1 when mated.
            assert tablebase.probe_dtz(board) == wdl // 2 * max(answer["dtz"] or 0, 1), board.fen()


def test_every_file_is_known_again_by_its_header_and_its_checksum(folder):
    assert matebase("export", "--syzygy", folder, "--men", 4).startswith(b"Exported 0 endings")


def test_stockfish_finds_the_tables(folder):
    commands = f"setoption name SyzygyPath value {folder}\nquit\n"
    assert "Found 35 " in subprocess.run("stockfish", input=commands, text=True, capture_output=True, check=True).stdout


@pytest.mark.parametrize("ending", ["KBNvK", "KQvKR", "KRvKN", "KBBvK", "KPvKP", "KRvKP"])
def test_stockfish_mates_with_them(folder, ending):
    """From the longest of some wins, with no more of the clock than that takes, and too little search to manage."""
    wins = [(board, answer) for board, answer in answers(list(boards(ending, 100))) if answer["result"] == "win"]
    board, answer = max(wins, key=lambda win: win[1]["dtz"])
    board.halfmove_clock = 99 - answer["dtz"]
    winner = board.turn
    with chess.engine.SimpleEngine.popen_uci("stockfish") as stockfish:
        stockfish.configure({"SyzygyPath": str(folder)})
        while not board.is_game_over() and board.halfmove_clock < 100:
            board.push(stockfish.play(board, chess.engine.Limit(depth=1)).move)
    assert board.is_checkmate() and board.turn != winner, board.fen()
