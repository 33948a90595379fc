"""A UCI engine with one fault, which the name that it is started by gives. It logs all that it is told."""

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
    for line in sys.stdin:
        heard.write(line)
        match line.split()[0], fault:
            case "uci", _:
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
