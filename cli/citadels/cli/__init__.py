"""The `citadels` command. Only `main` is public."""

import sys

__all__ = ["main"]


def main() -> None:
    """Runs the command that `sys.argv` names, and exits."""
    try:
        # Imported here, so that Ctrl-C is quiet from the first moment.
        from citadels.cli.app import run

        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
