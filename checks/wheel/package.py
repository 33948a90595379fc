"""The installed package, in an environment of its own."""

import csv
import dataclasses
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import chess
import chess.engine
import chess.variant
import pytest

import matebase

ANSWERS = Path(__file__).parents[2] / "testdata/answers"
COMMAND = str(Path(sys.executable).parent / "matebase")
ROOK = "k7/8/2K5/8/8/8/8/7R w - - 0 1"
NINE_MEN = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1"
HARD = "r5k1/pp3ppp/8/8/8/8/PP3PPP/R5K1 w"
SLOW = "8/8/3k4/1p6/4P2P/4K3/8/8 w"

tablebase = matebase.Tablebase()

# A shell starts its background jobs with this signal ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)


def command(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True)


def fields(answer):
    """Those that have a value, as the JSON leaves some of the others out."""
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
        assert (" ".join(answer.best) or "-") == row["best"]


def test_answers_have_the_names_and_values_of_the_json():
    late = "1k6/8/8/2K5/8/8/6P1/7R w - - 96 90"
    for answer, arguments in [
        (tablebase.probe(late, line=True, dtm50=True), ["probe", "--no-store", "--line", "--dtm50", late]),
        (tablebase.probe("8/3k4/8/3K4/3P4/8/8/8 w"), ["probe", "--no-store", "8/3k4/8/3K4/3P4/8/8/8 w"]),
        (tablebase.prove(NINE_MEN, moves=True, check=True), ["prove", "--moves", NINE_MEN]),
        (tablebase.stats("KvKR"), ["stats", "KRvK"]),
        (tablebase.find("KvKP", turn="b", random=7, limit=1)[0], "find KvKP --turn b --random 7 --limit 1".split()),
    ]:
        assert fields(answer) == fields(json.loads(command(*arguments, "--json").stdout))
    found = tablebase.find("KPvKR", at="Pc7,ka1", promotes="R", limit=1000)
    assert len(found) == found.total and "8/2P5/8/8/3r4/8/2K5/k7 w - - 0 1" in [listed.fen for listed in found]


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
        (lambda: tablebase.prove(chess.Board()), matebase.LimitError, "too many pieces"),
        (lambda: tablebase.value("8/8/8/4r2p/5p1k/8/3K4/6R1 w"), matebase.MissingTableError, "matebase build"),
        (lambda: matebase.Tablebase(memory=1 << 20).value(SLOW), matebase.ResourceError, "MiB"),
        (lambda: tablebase.prove(NINE_MEN, time=-1), matebase.InputError, "time"),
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
    with pytest.warns(UserWarning, match="castl"):
        assert tablebase.value("k7/8/2K5/8/8/8/8/7R w KQkq - 0 1").dtm == 3


@pytest.mark.parametrize(
    "call",
    [
        lambda progress: tablebase.value(SLOW, progress=progress),
        lambda progress: tablebase.values([SLOW] * 200, progress=progress),
        lambda progress: tablebase.build("KRPvKR", progress=progress),
        lambda progress: tablebase.prove(HARD, time=60, progress=progress),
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
