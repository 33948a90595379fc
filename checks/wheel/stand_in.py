"""The installed package in place of `chess.syzygy` and `chess.gaviota`."""

import collections
import csv
import gc
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.gaviota
import chess.syzygy
import chess.variant
import pytest

import matebase

ANSWERS = Path(__file__).parents[2] / "testdata/answers"
ROOK = chess.Board("k7/8/2K5/8/8/8/8/7R w")
QUEEN = chess.Board("8/8/1QK2kr1/8/8/8/8/8 w")
# Many of its wins are cursed. Its file holds the winner's odd DTZ, so the format's rounding loses nothing there.
CURSED = "KBBvKN"


@pytest.fixture(scope="module")
def files(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("syzygy")
    export = [sys.executable, "-m", "matebase", "export", "--syzygy", str(folder)]
    subprocess.run([*export, "--men", "4", CURSED], check=True)
    return folder


def placed(men: str, rng: random.Random) -> chess.Board:
    """A board with either colour named first, at any clock, and often after a move that may allow en passant."""
    white, black = men.split("v")
    while True:
        board = chess.Board(None)
        pieces = map(chess.Piece.from_symbol, white + black.lower())
        board.set_piece_map(dict(zip(rng.sample(chess.SQUARES, 12), pieces, strict=False)))
        board.turn, board.halfmove_clock = rng.random() < 0.5, rng.randrange(150)
        if board.is_valid():
            board = board.mirror() if rng.random() < 0.5 else board
            if moves := list(board.legal_moves) * rng.randrange(2):
                board.push(rng.choice(moves))
            return board


def seeded_boards(ours: matebase.Tablebase) -> Iterator[chess.Board]:
    rng = random.Random(30)
    small = list(chess.syzygy.tablenames(piece_count=4))
    for ending in [*small * 200, *[CURSED] * 2000, "KvK", "KvK"]:
        yield placed(ending, rng)
    for listed in ours.sample("KPvKP", 398, seed=30, turn="w", at="Pd2,pe4"):
        board = chess.Board(listed.fen)
        board.push(next(board.generate_legal_moves(chess.BB_D2, chess.BB_D4), next(iter(board.legal_moves))))
        yield board
    for ending in ["KQvKR", "KPvKP"]:
        for listed in ours.sample(ending, 100, seed=30, mate_in=1):
            yield chess.Board(listed.fen)
            yield mated(chess.Board(listed.fen), ours)
    for ending in ["KRRPvKRP", "KQRBvKRNP"] * 50:
        yield placed(ending, rng)
    for _ in range(50):
        board = chess.Board("r3k3/8/8/8/8/8/8/4K2R w Kq")
        board.push(rng.choice(list(board.generate_legal_moves(chess.BB_H1))))
        yield board
    yield from [chess.Board("8/8/8/3k4/8/8/8/RR6 w"), chess.variant.AtomicBoard(ROOK.fen())] * 25


def mated(board: chess.Board, ours: matebase.Tablebase) -> chess.Board:
    after = board.copy()
    after.push_san(ours.probe(board).best[0])
    return after


def test_on_10000_positions_we_say_what_python_chess_reads_in_our_files(files: Path) -> None:
    seen: collections.Counter[object] = collections.Counter()
    with chess.syzygy.open_tablebase(str(files)) as theirs, matebase.open_tablebase() as ours:
        for board in seeded_boards(ours):
            wdl, dtz = theirs.get_wdl(board), theirs.get_dtz(board)
            assert ours.get_wdl(board) == wdl, board.fen()
            assert ours.get_dtz(board) == dtz, board.fen()
            seen.update([wdl, "all", *["mate"] * board.is_checkmate(), *["passant"] * board.has_legal_en_passant()])
    assert seen["all"] == 10_000
    assert min(seen[kind] for kind in (-2, -1, 0, 1, 2, None, "mate", "passant")) >= 100


def test_probe_dtm_gives_the_known_answers() -> None:
    tablebase = matebase.Tablebase()
    with open(ANSWERS / "pawns.tsv") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            plies = {"win": 1, "draw": 0, "loss": -1}[row["result"]] * int(row["dtm"].replace("-", "0"))
            assert tablebase.probe_dtm(chess.Board(row["fen"])) == tablebase.get_dtm(row["fen"]) == plies
    mate = "R6k/8/7K/8/8/8/8/8 b - - 120 90"
    assert (tablebase.probe_wdl(mate), tablebase.probe_dtz(mate), tablebase.probe_dtm(mate)) == (-2, -1, 0)
    assert tablebase.probe_wdl("k7/8/2K5/8/8/8/8/7R w - - 99 90") == 2


@pytest.mark.parametrize(
    "settings, board, words",
    [
        ({}, chess.Board("8/8/8/4r2p/5p1k/8/3K4/6R1 w"), "matebase build"),
        ({}, chess.Board("4k3/pppp4/8/8/8/8/PPPP4/4K3 w"), "too many men"),
        ({}, chess.Board("kK6/8/8/8/8/8/8/8 w"), "illegal position"),
        ({}, "4k3/8/8/8/8/8/8/4K2R w K", "castling"),
        ({}, chess.variant.AntichessBoard(ROOK.fen()), "antichess"),
        ({"build": False}, QUEEN, "KQvKR"),
        ({"memory": 1 << 20}, QUEEN, "MiB"),
    ],
)
@pytest.mark.parametrize("metric", ["wdl", "dtz", "dtm"])
def test_a_refusal_is_a_key_error_of_every_kind(settings: dict, board: object, words: str, metric: str) -> None:
    tablebase = matebase.Tablebase(**settings)
    with pytest.raises(KeyError, match=words) as raised:
        getattr(tablebase, f"probe_{metric}")(board)
    for kind in (matebase.ProbeError, chess.syzygy.MissingTableError, chess.gaviota.MissingTableError):
        assert isinstance(raised.value, kind)
    get = getattr(tablebase, f"get_{metric}")
    assert (get(board), get(board, 7), get(board, default=8)) == (None, 7, 8)


def test_syzygy_files_answer_what_is_not_solved(files: Path, tmp_path: Path) -> None:
    tablebase = matebase.Tablebase(build=False)
    assert (tablebase.add_directory(tmp_path), tablebase.add_directory(tmp_path / "none")) == (0, 0)
    assert tablebase.get_wdl(QUEEN) is None
    assert tablebase.add_directory(files) == len(list(files.iterdir()))
    with chess.syzygy.open_tablebase(str(files)) as theirs:
        for board in [placed(ending, random.Random(seed)) for ending in ("KRvKP", CURSED) for seed in range(40)]:
            assert (tablebase.probe_wdl(board), tablebase.probe_dtz(board)) == (
                theirs.probe_wdl(board),
                theirs.probe_dtz(board),
            )
    with pytest.raises(KeyError, match="no distance to mate"):
        tablebase.probe_dtm(QUEEN)


def is_solved_again(tablebase: matebase.Tablebase, board: chess.Board) -> bool:
    reports: list[object] = []
    tablebase.value(board, progress=lambda *news: reports.append(news))
    return bool(reports)


def test_a_bot_that_opens_it_for_each_move_mates_and_solves_once(tmp_path: Path) -> None:
    def opened() -> matebase.Tablebase:
        gc.collect()
        return matebase.open_tablebase(tmp_path / "none")

    def score(tablebase: matebase.Tablebase, move: chess.Move) -> tuple[int, int]:
        board.push(move)
        wdl, dtm = tablebase.probe_wdl(board), tablebase.probe_dtm(board)
        board.pop()
        return wdl, -dtm

    board = QUEEN.copy()
    opened().forget()
    assert is_solved_again(opened(), board)
    while not board.is_game_over():
        with opened() as tablebase:
            assert not is_solved_again(tablebase, QUEEN)
            move = min(board.legal_moves, key=lambda move: score(tablebase, move))
        del tablebase
        board.push(move)
    assert board.is_checkmate() and len(board.move_stack) == 45 and not any(tmp_path.iterdir())


def test_only_the_two_latest_tablebases_outlive_their_use() -> None:
    sizes = [(1 << 30) + more for more in range(3)]
    assert all(is_solved_again(matebase.Tablebase(memory=size), ROOK) for size in sizes)
    assert [is_solved_again(matebase.Tablebase(memory=size), ROOK) for size in sizes[::-1]] == [False, False, True]
