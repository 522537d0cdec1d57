"""The last release of Smartest, which the benchmark sets beside this checkout."""

from pathlib import Path

from commands import run

COMMIT = "feb933a"
REPOSITORY = Path(__file__).resolve().parents[2]


def build(work: Path) -> Path:
    """Builds it from the git history, once, and returns where it is installed."""
    sources = work / f"release-{COMMIT}"
    built = sources / "built"
    if not built.exists():
        sources.mkdir(parents=True, exist_ok=True)
        run(["git", "archive", "--output", sources / "sources.tar", COMMIT], REPOSITORY)
        run(["tar", "xf", "sources.tar"], sources)
        run([sources / "scripts/build"])
        built.touch()
    return sources / "build/install"
