"""A bar for work that takes long."""

import sys

from rich.console import Console
from rich.progress import Progress


def progress_bar() -> Progress:
    """It is drawn on standard error, if that is a terminal, and is gone at the end."""
    return Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
