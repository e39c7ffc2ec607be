"""Which reviewer this is."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_PACKAGES = ("citadels.bots", "citadels.review", "citadels.services.review")


@cache
def reviewer_version() -> str:
    """A digest of the reviewer's code and weights, so that no change of them is forgotten."""
    digest = hashlib.sha256()
    for package in _PACKAGES:
        spec = find_spec(package)
        assert spec is not None
        assert spec.origin is not None
        for path in sorted(Path(spec.origin).parent.rglob("*")):
            if path.suffix in (".py", ".npz"):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
