"""Installs uv in .tools, for the Makefile. Debian's Python has neither pip nor a working venv."""

import hashlib
import importlib.util
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools"


def pip_command() -> list[str]:
    """This Python's pip, or else the one that uv.lock names, run from its wheel."""
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    import tomllib  # not at the top, so that an old Python gets its sentence

    packages = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    [wheel] = next(package["wheels"] for package in packages if package["name"] == "pip")
    try:
        with urlopen(wheel["url"], timeout=60) as response:
            content = response.read()
    except OSError as error:
        sys.exit(f"Could not download pip ({error}): install pip or uv, and try again.")
    if f"sha256:{hashlib.sha256(content).hexdigest()}" != wheel["hash"]:
        sys.exit("The download of pip does not match its hash in uv.lock.")
    TOOLS.mkdir(exist_ok=True)
    (TOOLS / "pip.whl").write_bytes(content)
    return [sys.executable, str(TOOLS / "pip.whl" / "pip")]


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Citadels needs Python 3.11 or later: name one with make PYTHON=...")
    print("Installing uv in .tools, once.", flush=True)
    options = ["--quiet", "--disable-pip-version-check", "--upgrade", "--only-binary=:all:"]
    sys.exit(subprocess.call([*pip_command(), "install", *options, f"--target={TOOLS}", "uv"]))
