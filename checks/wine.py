"""A Wine of its own, in a temporary folder."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

# Debian's Wine does not start if Linux happens to put its heap on a page that Windows has at a fixed address.
WINE = ["setarch", "--addr-no-randomize", "wine"]

# Rust's standard library takes its random bytes from this library, which Wine 8 lacks. It is never shipped.
BCRYPT_PRIMITIVES = """
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) { return SystemFunction036(bytes, count); }
"""


@contextlib.contextmanager
def wine() -> Iterator[dict[str, str]]:
    """The environment in which `WINE` runs our program. The server stays up meanwhile, and ends with all it runs."""
    with tempfile.TemporaryDirectory() as prefix:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("MATEBASE_")} | {
            "WINEPREFIX": prefix,
            "WINEDEBUG": "-all",
            # Wine would offer to fetch the first two, and the third writes into the user's own menus.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
            "LC_ALL": "C.UTF-8",
        }

        def run(*command: str, check: bool = True) -> None:
            # Wine's services would inherit a pipe, and keep it open.
            quiet = subprocess.DEVNULL
            subprocess.run(command, env=environment, check=check, stdin=quiet, stdout=quiet, stderr=quiet)

        run("wineserver", "--persistent")
        try:
            run(*WINE, "wineboot", "--init")
            library = Path(prefix, "drive_c/windows/system32/bcryptprimitives.dll")
            if not library.exists():
                compile_c = ["x86_64-w64-mingw32-gcc", "-shared", "-xc", "-", "-o", str(library), "-ladvapi32"]
                subprocess.run(compile_c, input=BCRYPT_PRIMITIVES, text=True, check=True)
            yield environment
        finally:
            run("wineserver", "--kill", check=False)
            run("wineserver", "--wait")
