"""Reading a password from the terminal or standard input."""

import getpass
import sys

from citadels.cli.errors import CommandError
from citadels.cli.terminal.keyboard import is_interactive


def read_password(prompt: str) -> str:
    """Never from an option, which other users of the machine could read."""
    try:
        given = getpass.getpass(prompt) if is_interactive() else sys.stdin.readline()
    except EOFError:
        given = ""
    if given := given.rstrip("\r\n"):
        return given
    raise CommandError("No password was given on standard input.")


def read_new_password(prompt: str) -> str:
    given = read_password(prompt)
    if is_interactive() and read_password("Again: ") != given:
        raise CommandError("The two passwords differ.")
    return given
