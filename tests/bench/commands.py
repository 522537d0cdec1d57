"""Running other programs."""

import os
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

Command = Sequence[str | Path]


class Failure(Exception):
    """Ends the run with a message for the person who started it."""


def run(command: Command, cwd: Path | None = None) -> str:
    """Returns what the command printed on its standard output."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        words = " ".join(map(str, command))
        raise Failure(f"{words}\nfailed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def cpu_seconds() -> float:
    """Of this process and of all that it has waited for."""
    return time.process_time() + children_cpu_seconds()
