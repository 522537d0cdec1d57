"""Fetches Debian's source packages, with no root and no change to the system's apt settings."""

from pathlib import Path
from tempfile import TemporaryDirectory

from commands import Command, Failure, run

RELEASE = "bookworm"  # The programs are written for its versions of the libraries.
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def private_apt(state: Path) -> Command:
    """An apt-get that lists the source packages of the system's Debian mirror in `state`."""
    mirrors = run(["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]).split()
    if not mirrors:
        raise Failure("apt knows no Debian mirror to fetch sources from: run apt-get update")
    (state / "lists/partial").mkdir(parents=True, exist_ok=True)
    entry = f"deb-src [signed-by={KEYRING}] {mirrors[0]} {RELEASE} main\n"
    (state / "sources.list").write_text(entry)
    settings = {
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": state / "lists",
        "Dir::Cache": state,
    }
    return ["apt-get", *(f"--option={name}={value}" for name, value in settings.items())]


def unpack(package: str, folder: Path, state: Path) -> None:
    """Makes `folder` from the package's upstream tarball, unless it exists."""
    if folder.exists():
        return
    apt = private_apt(state)
    run([*apt, "update"])
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        run([*apt, "source", "--download-only", package], scratch)
        tarball = next(scratch.glob("*.orig.tar.?z"))
        run(["tar", "xf", tarball, "--strip-components=1", "--one-top-level=sources"], scratch)
        (scratch / "sources").rename(folder)
