"""What may be logged of an exception."""

import traceback
from pathlib import Path


def trace_of(error: BaseException) -> dict[str, object]:
    """An exception's type and place, but not its text, which could hold a hand or a token."""
    frames = traceback.extract_tb(error.__traceback__)
    return {
        "error": type(error).__name__,
        "trace": [f"{Path(frame.filename).name}:{frame.lineno} {frame.name}" for frame in frames],
    }
