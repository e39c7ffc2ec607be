"""How a command fails."""

import typer


class CommandError(typer.TyperException):
    """Ends the command with one sentence on standard error, and exit status 1."""


class CannotConnect(CommandError):
    """The server was not reached, so the options of the connection may be at fault."""
