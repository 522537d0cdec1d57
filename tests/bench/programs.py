"""The benchmark's programs, and build trees of them."""

import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import debian_sources
from commands import Command, Failure, run

SOURCES = Path(__file__).resolve().parent / "programs"
TARGET = "program"
LIMITS = ("prlimit", "--cpu=20", "--as=4000000000")  # Some flags make a compiler run away.


@dataclass(frozen=True)
class Program:
    name: str
    cortex_m: bool = True
    tarball: str = ""  # A glob below /usr/src.
    members: str = "*"  # What is needed of the tarball.
    vectors: str = ""  # A symbol that the hand recipe must be told to keep.
    source_packages: tuple[str, ...] = ()  # Each is unpacked in a folder of its name.


STB_LIBRARIES = "c_lexer rect_pack perlin dxt ds hexwave sprintf image_write"
REFERENCE = [Program(f"stb_{name}") for name in STB_LIBRARIES.split()]

LZF = Program("lzf")
JSONDUMP = Program("jsondump", cortex_m=False)
BOOTLOADER = Program(
    "bootloader", tarball="ubertooth-firmware-source.tar.gz", vectors="_NVIC_Handler_Functions"
)
INFLATE = Program("inflate", tarball="binutils/binutils-*.tar.xz", members="*/zlib")
LINKED_CORTEX_M = [LZF, Program("qoi"), Program("digest"), INFLATE, BOOTLOADER]
LINKED = [*LINKED_CORTEX_M, JSONDUMP]

GATEWAY = Program("gateway", source_packages=("lwip", "mbedtls"))
JSONTOOL = Program("jsontool", cortex_m=False, source_packages=("libjsoncpp",))


def unpack(program: Program, work: Path) -> Path:
    folder = work / "unpacked" / program.name
    for package in program.source_packages:
        debian_sources.unpack(package, folder / package, work / "apt")
    if program.tarball and not folder.exists():
        tarball = next(Path("/usr/src").glob(program.tarball), None)
        if tarball is None:
            raise Failure(
                f"/usr/src/{program.tarball} is missing: install tests/bench/packages.txt"
            )
        partial = folder.with_suffix(".partial")
        partial.mkdir(parents=True, exist_ok=True)
        run(["tar", "xf", tarball, "--strip-components=1", "--wildcards", program.members], partial)
        partial.rename(folder)
    return folder


def configure(
    program: Program, compiler: str, flags: str, work: Path, settings: Sequence[str] = ()
) -> Path:
    """Makes a fresh build tree. `compiler` is "gcc", or a Clang such as "clang-19"."""
    tree = work / "trees" / f"{program.name}-{'arm' if program.cortex_m else 'host'}-{compiler}"
    shutil.rmtree(tree, ignore_errors=True)
    if program.cortex_m and compiler == "gcc":
        compiler = "arm-none-eabi-gcc"
    if "-flto" in flags and program.vectors:
        flags += f" -Wl,--undefined={program.vectors}"
    variables = {
        "PROGRAM": program.name,
        "UNPACKED": unpack(program, work),
        "CMAKE_TOOLCHAIN_FILE": SOURCES / "cortex-m.cmake" if program.cortex_m else "",
        "CMAKE_BUILD_TYPE": "MinSizeRel",
        "CMAKE_C_COMPILER": compiler,
        "CMAKE_CXX_COMPILER": compiler.replace("gcc", "g++").replace("clang", "clang++"),
        "CMAKE_C_FLAGS_MINSIZEREL": flags,
        "CMAKE_CXX_FLAGS_MINSIZEREL": flags,
    }
    definitions = [f"-D{name}={value}" for name, value in variables.items()]
    run(["cmake", "-G", "Ninja", "-S", SOURCES, "-B", tree, *definitions, *settings])
    return tree


class Recipe:
    """A tree's commands for the program, to be run again with more flags."""

    def __init__(self, tree: Path, launcher: Command = (), libraries: bool = False) -> None:
        """Without `libraries`, those that the program links are built once and left as they are."""
        object_folder = ".dir/" if libraries else f"{TARGET}.dir/"
        self.tree = tree
        self.launcher = launcher
        run(["ninja", TARGET], tree)
        lines = run(["ninja", "-t", "commands", TARGET], tree).splitlines()
        self.steps = [
            shlex.split(command)
            for line in lines
            if object_folder in line  # It names an object, so it compiles, archives or links.
            for command in line.split(" && ")
            if command != ":"
        ]

    def build(self, compile_flags: Sequence[str] = (), link_flags: Sequence[str] = ()) -> Path:
        """Returns the executable, or the one object of an object library."""
        for step in self.steps:
            if "-c" in step:
                run([*LIMITS, *self.launcher, *step, *compile_flags], self.tree)
            elif "-o" in step:
                run([*LIMITS, *step, *link_flags], self.tree)
            else:
                run(step, self.tree)
        last = self.steps[-1]
        return self.tree / last[last.index("-o") + 1]
