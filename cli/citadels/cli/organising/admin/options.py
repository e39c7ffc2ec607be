"""The arguments and options that several commands of `citadels admin` take."""

from typing import Annotated

import typer

Who = Annotated[str, typer.Argument(metavar="PLAYER", help="A player's id or username.")]
Reason = Annotated[str, typer.Option(help="Why, for the record.", show_default=False)]
