"""How a spreadsheet program starts this Python, and whether that works."""

import subprocess
import sys
from typing import NamedTuple

# No PYTHON* variables, and no current folder on sys.path: that folder is often a document's.
# -I would also hide the packages of `pip install --user`.
SAFE_FLAGS = ("-E", "-P")


class Finding(NamedTuple):
    ok: bool
    text: str  # where not ok, it includes the cure


def check_start(module: str) -> Finding:
    """Whether this Python, started as a host starts it, can import the host's module."""
    # os._exit skips xlwings' exit handler, which kills any Excel that has no window.
    code = f"import os, {module}; os._exit(0)"
    run = subprocess.run(
        [sys.executable, *SAFE_FLAGS, "-c", code], capture_output=True, text=True, errors="replace"
    )
    if run.returncode == 0:
        return Finding(True, f"{sys.executable} loads the worksheet functions.")
    reason = run.stderr.strip().rpartition("\n")[2] or f"exit code {run.returncode}"
    return Finding(
        False,
        f"{sys.executable} cannot load the worksheet functions by itself ({reason}). "
        "Install xlregress into that Python with pip; PYTHONPATH is not used.",
    )
