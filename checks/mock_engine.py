"""A UCI engine with one fault, which the name that it is started by gives. It logs all that it is told."""

import select
import sys
import time
from pathlib import Path

program = Path(sys.argv[0])
log = program.with_suffix(".log")
is_first_run = not log.exists()
fault = program.name if is_first_run or not program.name.endswith("once") else "none"

with log.open("a", buffering=1) as heard:
    if fault == "slow":
        time.sleep(2)
    if sys.argv[1:]:
        print("arguments", sys.argv[1:], file=heard)
    # Unbuffered, so that `select` sees what has been sent.
    for line in map(bytes.decode, sys.stdin.buffer.raw):
        heard.write(line)
        match line.split()[0], fault:
            case "uci", _:
                if select.select([sys.stdin], [], [], 0.05)[0]:
                    print("too early", file=heard)
                print("option name Skill Level type spin default 20 min 0 max 20")
                print("uciok", flush=True)
            case "isready", _:
                print("readyok", flush=True)
            case "go", "hangs-once":
                print("info depth 1 score cp 0 pv b2b3", flush=True)
                time.sleep(600)
            case "go", "dies" | "dies-once":
                sys.exit(1)
            case "go", "illegal":
                print("bestmove e2e5", flush=True)
            case "go", _:
                print("bestmove a2a3 ponder e7e4", flush=True)
