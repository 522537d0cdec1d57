"""What the tuner itself costs, beside the compiles that it asks for."""

import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from bench import Bench
from commands import Command, Failure, children_cpu_seconds, run
from programs import BOOTLOADER, SOURCES, Program, configure
from tables import markdown
from tuner import Tuner, read_report

SCALES = ((100, 4), (1000, 4), (100, 200), (1000, 200))  # Files and builds.


def cold_tuner(bench: Bench, tree: Path) -> Tuner:
    """Its cache holds only which options the compiler takes, which is asked once per compiler."""
    tuner = Tuner(bench.tuner.prefix, tree / "cache")
    tuner.options(tree)
    return tuner


def replay(log: Path, tree: Path) -> int:
    """Runs the logged compiles on all cores, and returns how many there were."""
    commands = [line.split("\0")[:-1] for line in log.read_text().splitlines()]
    commands = [words for words in commands if "-c" in words]
    outputs = tree / "bare"
    outputs.mkdir()

    def compile_again(number: int, words: list[str]) -> None:
        for index, word in enumerate(words[:-1]):
            if word in ("-o", "-MF"):
                words[index + 1] = str(outputs / f"{number}{word}")
        subprocess.run(words, cwd=tree, capture_output=True)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(compile_again, range(len(commands)), commands))
    shutil.rmtree(outputs)
    return len(commands)


def logged_compiles(bench: Bench, program: Program) -> Path:
    """From a run of its own, since the logging takes a tenth as long as a small compile."""
    log = bench.work / "compiles.log"
    launcher = f"{SOURCES / 'log-command'};{log}"
    settings = [f"-DCMAKE_{language}_COMPILER_LAUNCHER={launcher}" for language in ("C", "CXX")]
    tree = configure(program, "gcc", "-Os", bench.work, settings)
    run(["ninja"], tree)
    tuner = cold_tuner(bench, tree)
    log.write_text("")
    run(tuner.tune_command(tree))
    return log


def time_both_ways(bench: Bench, program: Program) -> list[str]:
    log = logged_compiles(bench, program)
    tree = configure(program, "gcc", "-Os", bench.work)
    run(["ninja"], tree)
    tuner = cold_tuner(bench, tree)
    clocks = [(time.monotonic(), children_cpu_seconds())]
    run(tuner.tune_command(tree))
    clocks.append((time.monotonic(), children_cpu_seconds()))
    compiles = replay(log, tree)
    clocks.append((time.monotonic(), children_cpu_seconds()))
    if compiles != read_report(tree)["compiles"]:
        raise Failure(f"{tree}: the timed run differs from the logged one in its compiles")
    cells = [program.name, f"{compiles:,}"]
    for start, tuned, replayed in zip(*clocks):
        tuning, bare = tuned - start, replayed - tuned
        cells += [f"{tuning:.1f}", f"{bare:.1f}", f"**{tuning / bare:.2f}**"]
    return cells


def against_bare_compiles(bench: Bench) -> str:
    rows = [
        bench.remembered(
            f"overhead-{p.name}", bench.wants("auto"), partial(time_both_ways, bench, p)
        )
        for p in (Program("stb_dxt"), BOOTLOADER)
    ]
    times = ["Wall seconds", "Bare", "Ratio", "CPU seconds", "Bare", "Ratio"]
    return markdown(["Program", "Compiles", *times], filter(None, rows))


def own_cost(command: Command) -> tuple[float, float]:
    """A process's CPU seconds without its children's, and the peak megabytes of any one of them."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode != 0:
        raise Failure(f"{command} failed")
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK"), usage.ru_maxrss / 1024


def tune_generated(bench: Bench, files: int, budget: int) -> list[str]:
    tree = configure(Program("generated"), "gcc", "-Os", bench.work, [f"-DFILES={files}"])
    command = cold_tuner(bench, tree).tune_command(tree, f"--budget={budget}")
    seconds, megabytes = own_cost(command)
    compiles = read_report(tree)["compiles"]
    own_time = [f"{seconds:.1f}", f"{1000 * seconds / files:.1f}"]
    return [f"{files:,}", str(budget), f"{compiles:,}", *own_time, f"{megabytes:.0f}"]


def many_files(bench: Bench) -> str:
    rows = [
        bench.remembered(
            f"scale-{files}-{budget}",
            bench.wants("auto"),
            partial(tune_generated, bench, files, budget),
        )
        for files, budget in SCALES
    ]
    headings = ["Files", "Builds", "Compiles", "Own CPU seconds", "Milliseconds a file", "Peak MB"]
    return markdown(headings, filter(None, rows))
