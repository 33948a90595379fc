"""The `matebase` command."""

import signal
import sys
import sysconfig
from pathlib import Path

from ._native import run_command


def main(program: Path | None = None) -> int:
    # Python's own handler would wait for the command to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(program or Path(sys.argv[0]).absolute(), ["matebase", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main(Path(sysconfig.get_path("scripts"), "matebase")))
