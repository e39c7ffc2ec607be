"""The bots and the reviewer of an earlier commit, to measure today's against."""

import atexit
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

RELEASE = "78d6747"
_ROOT = Path(__file__).parents[1]

_EXPERT = """
from released.bots._thinker import Thinker

class Expert(Thinker):
    def __init__(self):
        super().__init__("expert")
"""


@cache
def install() -> None:
    """Makes the release's `citadels.bots` and `citadels.review` importable under `released`.

    They run on today's engine. Its expert is the class `released.expert:Expert`.
    """
    folder = Path(mkdtemp())
    atexit.register(shutil.rmtree, folder)
    archive, package = folder / "released.zip", folder / "released"
    tree = f"{RELEASE}:engine/citadels"
    subprocess.run(["git", "archive", "-o", archive, tree, "bots", "review"], cwd=_ROOT, check=True)
    shutil.unpack_archive(archive, package)
    for file in package.rglob("*.py"):
        source = file.read_text("utf-8").replace("citadels.review", "released.review")
        source = source.replace("citadels.bots", "released.bots")
        file.write_text(source.replace("released.bots._bot ", "citadels.bots "), "utf-8")
    (package / "expert.py").write_text(_EXPERT, "utf-8")
    sys.path.append(str(folder))
