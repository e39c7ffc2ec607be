"""The `citadels` command. Only `main` is public."""

from citadels.cli.app import main

__all__ = ["main"]
