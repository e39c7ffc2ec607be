"""Which reviewer this is. A stored review is read only by the reviewer that made it."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import citadels

# What decides a review, under `citadels`. The engine's words and set-ups do not.
SOURCES = (
    "bots/_expert/**/*.py",
    "bots/_expert/weights/*.npz",
    "engine/sampling.py",
    *(f"engine/{part}/**/*.py" for part in ("cards", "history", "knowledge", "model", "rules")),
    "review/*.py",
    "services/review/moments.py",
    "services/review/thinking.py",
    "tables/plays.py",
    "tables/result.py",
)


@cache
def reviewer_version() -> str:
    return digest_of(map(Path, citadels.__path__))


def digest_of(roots: Iterable[Path]) -> str:
    """A digest of the weights, and of the code without its comments, docstrings and layout."""
    found = {
        path.relative_to(root).as_posix(): path
        for root in roots
        for pattern in SOURCES
        for path in root.glob(pattern)
    }
    digest = hashlib.sha256()
    for name in sorted(found):
        content = found[name].read_bytes()
        digest.update(_bare(content) if name.endswith(".py") else content)
    return digest.hexdigest()[:16]


def _bare(source: bytes) -> bytes:
    return ast.unparse(_WithoutDocstrings().visit(ast.parse(source))).encode()


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node
