"""The installed package, in an environment of its own."""

import csv
import dataclasses
import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from xml.etree import ElementTree

import chess
import chess.engine
import chess.variant
import pytest
from positions import ENDLESS, SLOW

import matebase

ANSWERS = Path(__file__).parents[2] / "testdata/answers"
COMMAND = str(Path(sys.executable).parent / "matebase")
ROOK = "k7/8/2K5/8/8/8/8/7R w - - 0 1"
DELAYED = "k7/8/2K5/8/8/8/6P1/7R w - - 98 90"
NINE_MEN = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1"
CATEGORIES = ["loss", "blessed-loss", "draw", "cursed-win", "win"]

tablebase = matebase.Tablebase()

# A shell starts its background jobs with this signal ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)


def fresh() -> matebase.Tablebase:
    """A tablebase that has solved and proved nothing. Its settings keep it apart from `tablebase`."""
    apart = matebase.Tablebase(store=False)
    apart.forget()
    return apart


def command(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True)


def fields(answer):
    """An answer's fields that have a value, as the JSON leaves some of the others out."""
    if dataclasses.is_dataclass(answer):
        answer = dataclasses.asdict(answer)
    if isinstance(answer, dict):
        return {name: fields(value) for name, value in answer.items() if value is not None and value is not False}
    return [fields(item) for item in answer] if isinstance(answer, list) else answer


@pytest.mark.parametrize("name", ["pawnless", "pawns", "kingless", "tricky"])
def test_known_answers_from_text_and_from_boards(name):
    with open(ANSWERS / f"{name}.tsv") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if len(chess.Board(row["fen"]).piece_map()) <= 4]
    assert len(rows) > 10
    for row, value in zip(rows, tablebase.values(chess.Board(row["fen"]) for row in rows), strict=True):
        answer = tablebase.probe(row["fen"])
        assert answer == tablebase.probe(chess.Board(row["fen"]))
        assert value == tablebase.value(row["fen"]) == matebase.Value(*dataclasses.astuple(answer)[:4])
        assert (answer.result, str(answer.dtm).replace("None", "-")) == (row["result"], row["dtm"])
        # The known best moves ignore the clock.
        quickest = sorted(move.san for move in answer.moves if (move.result, move.dtm) == (answer.result, answer.dtm))
        assert (" ".join(quickest) or "-") == row["best"]
        assert answer.best == quickest or chess.Board(row["fen"]).halfmove_clock + answer.dtm > 100


def test_answers_have_the_names_and_values_of_the_json(tmp_path):
    # A check ends at a stored table, so both start with none.
    checking = ["prove", "--moves", "--check", "--tables", str(tmp_path)]
    late = "1k6/8/8/2K5/8/8/6P1/7R w - - 96 90"
    for answer, arguments in [
        (tablebase.probe(late, line=True, dtm50=True), ["probe", "--no-store", "--line", "--dtm50", late]),
        (tablebase.probe("8/3k4/8/3K4/3P4/8/8/8 w"), ["probe", "--no-store", "8/3k4/8/3K4/3P4/8/8/8 w"]),
        (fresh().prove(NINE_MEN, moves=True, check=True), [*checking, NINE_MEN]),
        (fresh().probe(NINE_MEN, prove=600), ["probe", "--prove", "10m", NINE_MEN]),
        (tablebase.stats("KvKR"), ["stats", "KRvK"]),
        (tablebase.find("KvKP", turn="b", random=7, limit=1)[0], "find KvKP --turn b --random 7 --limit 1".split()),
    ]:
        assert fields(answer) == fields(json.loads(command(*arguments, "--json").stdout))
    found = tablebase.find("KPvKR", at="Pc7,ka1", promotes="R", limit=1000)
    assert len(found) == found.total and "8/2P5/8/8/3r4/8/2K5/k7 w - - 0 1" in [listed.fen for listed in found]


def test_the_fields_of_the_first_release_keep_their_places() -> None:
    value = "result dtm dtz category"
    for kind, names in [
        (matebase.Move, f"{value} uci san dtm50"),
        (matebase.Answer, f"{value} fen best moves only_move mutual_zugzwang dtm50 best50 line"),
        (matebase.Listed, f"{value} fen"),
        (matebase.ProvedMove, "uci san at_least at_most"),
        (matebase.Proof, "fen result at_least at_most move in_time moves"),
    ]:
        assert " ".join(field.name for field in dataclasses.fields(kind)).startswith(names)
    assert dataclasses.astuple(tablebase.value(ROOK)) == ("win", 3, 3, "win")


def is_drawn(board: chess.Board) -> bool:
    return not board.is_checkmate() and (board.is_repetition(3) or board.halfmove_clock >= 100)


def repeats_thrice(board: chess.Board, move: chess.Move) -> bool:
    after = board.copy()
    after.push(move)
    return after.is_repetition(3)


def random_game(men: str, clock: int, rng: random.Random) -> chess.Board:
    """A game of quiet moves, in which both sides like to repeat, that ends with the clock at `clock`."""
    while True:
        board = chess.Board(None)
        squares = rng.sample(chess.SQUARES, len(men))
        board.set_piece_map({square: chess.Piece.from_symbol(man) for square, man in zip(squares, men, strict=True)})
        board.turn = rng.choice(chess.COLORS)
        board.halfmove_clock = clock - rng.randint(0, min(clock, 12))
        while board.is_valid() and board.halfmove_clock < clock:
            quiet = [move for move in board.legal_moves if not (board.is_zeroing(move) or repeats_thrice(board, move))]
            if not quiet:
                break
            own = board.move_stack[-2:-1] if len(board.move_stack) > 1 and rng.random() < 0.8 else []
            back = [move for move in quiet for last in own if move == chess.Move(last.to_square, last.from_square)]
            board.push(rng.choice(back or quiet))
        if board.is_valid() and board.halfmove_clock == clock:
            return board


def play_best(board: chess.Board, rng: random.Random) -> None:
    """The winner plays any of `best`. The loser repeats if he can, and else does the same."""
    while not is_drawn(board) and any(board.legal_moves):
        answer = tablebase.probe(board)
        assert answer.moves[0].san in answer.best
        for move in answer.moves:
            assert move.san not in answer.best or CATEGORIES.index(move.category) >= CATEGORIES.index(answer.category)
        if answer.category not in ("win", "loss"):
            return
        escapes = [move for move in board.legal_moves if answer.category == "loss" and repeats_thrice(board, move)]
        board.push(escapes[0] if escapes else board.parse_san(rng.choice(answer.best)))


def test_at_any_clock_and_after_repetitions_best_and_line_keep_the_category() -> None:
    rng = random.Random(24)
    wins = with_repetitions = 0
    for number in range(100):
        board = random_game(["KRk", "KPk", "KQk"][number % 3], 99 - number * 37 % 100, rng)
        answer = tablebase.probe(board, line=True)
        winner = {"win": board.turn, "loss": not board.turn}.get(answer.category)
        lined, played = board.copy(), board.copy()
        for san in answer.line:
            assert not is_drawn(lined), board
            lined.push_san(san)
        play_best(played, rng)
        for end in (lined, played):
            assert ((not end.turn) if end.is_checkmate() else None) == winner, (board.root(), end.move_stack)
        wins += winner is not None
        with_repetitions += winner is not None and board.is_repetition(2)
    assert wins > 33 and with_repetitions > 10


def test_on_the_last_ply_of_the_clock_only_a_pawn_move_is_best() -> None:
    late = tablebase.probe("k7/8/8/8/8/8/4P3/4K3 w - - 99 1", line=True)
    assert (late.category, late.best, late.moves[0].san, late.line[0]) == ("win", ["e3"], "e3", "e3")


def test_the_history_of_a_board_or_of_a_text_counts() -> None:
    moves = "c6b6 a8b8 b6c6 b8a8 c6b6 a8b8 b6c6 b8a8"
    board = chess.Board(ROOK)
    for move in moves.split():
        board.push_uci(move)
    for game in (board, f"position fen {ROOK} moves {moves}"):
        answer = tablebase.probe(game)
        [repeating] = [move for move in answer.moves if move.san == "Kb6"]
        assert (answer.best, repeating.category, repeating.repetition) == (["Kc7"], "draw", True)
        assert tablebase.prove(game).move == "Kc7"
    assert len(board.move_stack) == 8 and tablebase.probe(board.fen()).best == ["Kb6", "Kc7"]


def test_a_proof_is_played_to_mate() -> None:
    board, rng = chess.Board(NINE_MEN), random.Random(25)
    while not board.is_checkmate():
        assert not is_drawn(board)
        proof = tablebase.prove(board, time=600)
        if board.turn == chess.WHITE:
            assert (proof.category, proof.defence) == ("win", None)
            board.push_san(proof.move)
        else:
            assert (proof.category, proof.move) == ("loss", None)
            board.push(rng.choice([board.parse_san(proof.defence), rng.choice(list(board.legal_moves))]))
    assert board.turn == chess.BLACK
    for proof in (tablebase.prove(NINE_MEN, time=600, line=True), tablebase.probe(NINE_MEN, prove=600, line=True)):
        board = chess.Board(NINE_MEN)
        for san in proof.line:
            board.push_san(san)
        assert (proof.source, board.outcome().winner) == ("proof", chess.WHITE)


def test_what_is_not_proved_is_given_as_bounds() -> None:
    proof = fresh().probe(NINE_MEN, prove=0)
    assert (proof.result, proof.at_least, proof.at_most, proof.category, proof.move) == (
        None,
        "loss",
        "win",
        None,
        None,
    )


def test_syzygy_files_answer_what_may_not_be_solved_and_a_missing_one_warns(tmp_path: Path) -> None:
    rook, pawn = tmp_path / "rook", tmp_path / "pawn"
    assert command("export", "--syzygy", rook, "KRvK").returncode == 0
    assert command("export", "--syzygy", pawn, "KPvK").returncode == 0
    assert matebase.Tablebase(syzygy=rook).probe(ROOK).source == "table"
    assert matebase.Tablebase(syzygy=rook).value(ROOK).dtm == 3

    files = matebase.Tablebase(syzygy=[rook, str(pawn)], build=False)
    rng = random.Random(6)
    boards = [random_game(rng.choice(["KRk", "KPk"]), clock, rng) for clock in range(100)]
    for board, value in zip(boards, files.values(boards), strict=True):
        exact = tablebase.value(board)
        assert value == files.value(board) == matebase.SyzygyValue(exact.result, None, exact.dtz, exact.category)
    arguments = ["probe", "--json", "--no-build", "--tables", tmp_path, "--syzygy", rook, ROOK]
    assert files.probe(ROOK).source == "syzygy"
    assert fields(files.probe(ROOK)) == fields(json.loads(command(*arguments).stdout))

    with pytest.warns(UserWarning, match="KQvK.rtbw is missing"):
        assert matebase.Tablebase(syzygy=str(rook)).probe("k7/8/2K5/8/8/8/8/6Q1 w").source == "table"


def test_a_dtz_over_100_is_worked_out() -> None:
    fen = "8/8/8/4k3/2p5/K1N5/N7/8 b"
    five_men = fresh()
    value = five_men.value(fen)
    assert value.category == "blessed-loss" and value.dtz > 101
    assert five_men.values([fen]) == [value] and five_men.probe(fen).dtz == value.dtz


def test_a_sample_streams_each_position_once_with_its_value() -> None:
    everything = list(tablebase.sample("KPvK", seed=1, turn="b"))
    counts = tablebase.stats("KPvK").black
    assert len({listed.fen for listed in everything}) == len(everything) == counts.draws + counts.losses
    some = everything[:3000]
    assert [listed.dtm for listed in some] == [value.dtm for value in tablebase.values(listed.fen for listed in some)]
    assert list(tablebase.sample("KPvK", 3000, seed=1, turn="b")) == some
    assert tablebase.find("KPvK", limit=3000, random=1, turn="b") == some
    assert list(tablebase.sample("KPvK", 9)) != list(tablebase.sample("KPvK", 9))
    assert list(tablebase.sample("KPvK", 0)) == list(tablebase.sample("KNvK", result="win")) == []


def test_a_sample_waits_for_its_reader_and_ends_when_it_is_dropped() -> None:
    def threads() -> set[str]:
        return set(os.listdir("/proc/self/task"))

    before = threads()
    stream = tablebase.sample("KRvK", seed=2)
    first = next(stream)
    assert tablebase.value(first.fen).dtm == first.dtm and threads() - before
    del stream
    deadline = time.monotonic() + 60
    while threads() - before:
        assert time.monotonic() < deadline


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda: tablebase.probe(ROOK), ["White to move. White mates in 2", "Best: Kb6 Kc7"]),
        (lambda: tablebase.probe("k7/8/1K6/8/8/8/8/7R b"), ["Black to move. White mates in 1", "Best: Kb8"]),
        (lambda: tablebase.probe("k6R/8/1K6/8/8/8/8/8 b"), ["Black to move. Checkmate: White has won"]),
        (lambda: tablebase.probe("k7/8/PK6/8/8/8/8/8 b"), ["Black to move. Draw", "Best: Kb8"]),
        (lambda: dataclasses.replace(tablebase.probe(DELAYED)), ["White to move. White wins"]),
        (lambda: tablebase.prove(NINE_MEN, time=600), ["White to move. White wins", "By Kb1"]),
        (lambda: fresh().prove(NINE_MEN, time=0), ["White to move. Not settled"]),
        (
            lambda: matebase.Proof(ROOK, None, "draw", "win", "<b>", False),
            ["White to move. White wins or draws", "By <b>"],
        ),
        (lambda: next(tablebase.sample("KRvK", turn="w", mate_in=3)), ["White to move. White mates in 3"]),
        (lambda: matebase.Listed("win", 229, 150, "cursed-win", ROOK), ["ignored", "But the fifty-move rule draws"]),
    ],
)
def test_a_notebook_shows_a_diagram(call, words: list[str]) -> None:
    answer = call()
    picture = ElementTree.fromstring(answer._repr_svg_())
    assert [text.text for text in picture.findall("{*}text")][-len(words) :] == words
    drawn = {(int(man.get("x")), int(man.get("y")), man.get("href")) for man in picture.findall("{*}g/{*}use")}
    men = chess.Board(answer.fen).piece_map().items()
    assert drawn == {(at % 8 * 100, 700 - at // 8 * 100, f"#{man.symbol().lower()}") for at, man in men}


@pytest.mark.parametrize(
    "fen, verdict",
    [(DELAYED, "White mates in 3"), ("k7/8/1K6/8/8/8/8/7R b - - 99 90", "Draw by the fifty-move rule")],
)
def test_a_diagram_counts_the_clock_in_the_words_of_the_command(fen: str, verdict: str) -> None:
    printed = " ".join(command("probe", "--no-store", fen).stdout.split())
    solving = fresh()
    # The first answer is solved, and the second is looked up.
    for answer in [solving.probe(fen), solving.probe(fen)]:
        title, *lines = (text.text for text in ElementTree.fromstring(answer._repr_svg_()).findall("{*}text"))
        assert title.endswith(verdict) and lines[-1].startswith("Best: ")
        assert f"{title}. {' '.join(lines)}" in printed


def test_a_folder_is_filled_unless_told_not_to(tmp_path):
    assert matebase.Tablebase(tmp_path, store=False).value(ROOK).dtm == 3 and not any(tmp_path.iterdir())
    stored = matebase.Tablebase(folder=tmp_path, threads=1)
    assert stored.value(ROOK).dtm == 3 and (tmp_path / "KRvK.mtb").exists()
    stored.build("KQvKR", men=3)
    assert len(list(tmp_path.iterdir())) == 6
    (tmp_path / "KRvK.mtb").write_bytes(b"not a table file")
    with pytest.raises(matebase.TableError, match="KRvK.mtb is damaged"):
        matebase.Tablebase(tmp_path).value(ROOK)


@pytest.mark.parametrize(
    "call, error, words",
    [
        (lambda: tablebase.value("nonsense\ud800"), matebase.InputError, "holds no FEN"),
        (lambda: tablebase.value("kK6/8/8/8/8/8/8/8 w"), ValueError, "illegal position"),
        (lambda: tablebase.value(7), TypeError, "not int"),
        (lambda: tablebase.value(chess.variant.AtomicBoard(ROOK)), matebase.InputError, "atomic"),
        (lambda: tablebase.value(chess.Board("k7/8/8/8/8/8/8/1K4R1 w G -", chess960=True)), ValueError, "castl"),
        (lambda: tablebase.probe(chess.Board()), matebase.LimitError, "too many men"),
        (lambda: tablebase.prove("4k3/pp6/8/8/8/8/PPP5/8 w"), matebase.LimitError, "one king"),
        (lambda: tablebase.value("8/8/8/4r2p/5p1k/8/3K4/6R1 w"), matebase.MissingTableError, "matebase build"),
        (lambda: matebase.Tablebase(memory=1 << 20).value(SLOW), matebase.ResourceError, "MiB"),
        (lambda: tablebase.prove(NINE_MEN, time=-1), matebase.InputError, "time"),
        (lambda: tablebase.prove(NINE_MEN, keep=True), matebase.InputError, "table folder"),
        (lambda: tablebase.probe(NINE_MEN), matebase.LimitError, "too many men"),
        (lambda: tablebase.probe(NINE_MEN, prove=-1), matebase.InputError, "prove"),
        (lambda: matebase.Tablebase(build=False).value(ROOK), matebase.MissingTableError, "KRvK"),
        (lambda: matebase.Tablebase(syzygy=""), matebase.InputError, "syzygy"),
        (lambda: matebase.Tablebase(threads=0), matebase.InputError, "threads: it must be at least 1"),
        (lambda: matebase.Tablebase(memory=-1), matebase.InputError, "memory"),
        (lambda: matebase.Tablebase(threads=1.5), TypeError, "integer"),
        (lambda: tablebase.find("KPvK", limit=-1), matebase.InputError, "limit: it must be at least 0"),
        (lambda: tablebase.find("KPvK", mate_in=0), matebase.InputError, "mate_in"),
        (lambda: tablebase.find("KPvK", random=1 << 64), matebase.InputError, "random: it must be at most"),
        (lambda: tablebase.sample("KPvK", -1), matebase.InputError, "limit"),
        (lambda: tablebase.sample("KPvK", seed=-1), matebase.InputError, "seed"),
        (lambda: tablebase.sample("KXvK"), matebase.InputError, "bad material"),
        (lambda: next(tablebase.sample("KQQQvKQQ")), matebase.LimitError, "too many men"),
        (lambda: tablebase.build(men=-1), matebase.InputError, "men"),
        (lambda: tablebase.build("KXvK"), matebase.InputError, "bad material"),
        (lambda: tablebase.find("KPvK", at="pc2"), matebase.InputError, "at: Black has no P"),
        (lambda: tablebase.values([ROOK, "x"]), matebase.InputError, r"positions\[1\]"),
        (lambda: tablebase.values(ROOK), TypeError, "many positions"),
    ],
)
def test_errors_are_typed_and_name_their_cause(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_batch_can_answer_the_rest_and_a_mended_position_warns():
    bad, good, large = tablebase.values(["x", ROOK, NINE_MEN], return_exceptions=True)
    assert (type(bad), good.dtm, type(large)) == (matebase.InputError, 3, matebase.LimitError)
    with pytest.warns(UserWarning, match="castl") as warned:
        assert tablebase.value("k7/8/2K5/8/8/8/8/7R w KQkq - 0 1").dtm == 3
    assert warned[0].filename == __file__


@pytest.mark.parametrize(
    "call",
    [
        lambda progress: tablebase.value(SLOW, progress=progress),
        lambda progress: tablebase.values([SLOW] * 200, progress=progress),
        lambda progress: tablebase.build("KRPvKR", progress=progress),
        lambda progress: tablebase.prove(ENDLESS, time=60, progress=progress),
        lambda progress: tablebase.probe(ENDLESS, prove=60, progress=progress),
    ],
)
def test_long_calls_report_let_other_threads_run_and_hear_ctrl_c(call):
    reported = threading.Event()
    interrupter = threading.Thread(target=lambda: reported.wait() and os.kill(os.getpid(), signal.SIGINT), daemon=True)
    interrupter.start()
    with pytest.raises(KeyboardInterrupt):
        call(lambda *news: reported.set())
    with pytest.raises(ZeroDivisionError):
        call(lambda *news: 1 / 0)
    assert tablebase.value(ROOK).dtm == 3


def test_the_command_has_its_status_is_an_engine_and_submits_itself(tmp_path):
    assert [command(*words).returncode for words in (["--version"], ["probe", "x"], ["nonsense"])] == [0, 1, 2]
    assert matebase.__version__ in command("--version").stdout
    with chess.engine.SimpleEngine.popen_uci(COMMAND) as engine:
        assert engine.analyse(chess.Board(ROOK), chess.engine.Limit(time=5))["score"].relative.mate() == 2
    assert COMMAND in command("build", "KRvK", "--slurm", "--dry-run", "--tables", tmp_path).stdout


def test_ctrl_c_ends_the_command():
    with subprocess.Popen([COMMAND, "serve", "--listen", "127.0.0.1:0"], stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert server.wait(timeout=60) == -signal.SIGINT


def test_a_map_has_each_squares_value_and_a_diagram() -> None:
    board = chess.Board("8/4k3/8/8/4P3/8/8/4K3 b")
    mapped = tablebase.map(board, chess.E1)
    assert mapped == tablebase.map(board.fen(), "e1") and mapped.man == "K" and len(mapped.squares) == 54
    for name, square in mapped.squares.items():
        value = tablebase.value(f"WK{name} WPe4 BKe7 B")
        assert square == matebase.MapSquare(value.result, value.result, value.result, value.dtm)
    assert "+" in ElementTree.fromstring(mapped._repr_svg_()).itertext()
    assert ("e5", "e7") in tablebase.corresponding(board).pairs

    assert fresh().map(NINE_MEN, "a1", time=0).squares["b1"] == matebase.MapSquare(None, "loss", "win")
    causes: dict[str | int, str] = {"a1": "no man stands on a1", "e9": "is no square", 64: "at most 63"}
    for wrong, cause in causes.items():
        with pytest.raises(matebase.InputError, match=cause):
            tablebase.map(board, wrong)
