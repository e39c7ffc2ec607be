"""`citadels verify`."""

from typing import Annotated

import typer

from citadels.cli.errors import CommandError
from citadels.tables.records import BadRecord
from citadels.tables.verify import Verifier

_MOST_BYTES = 64 * 1024 * 1024  # far above any game's record


def verify(
    file: Annotated[
        typer.FileBinaryRead, typer.Argument(help="A record, or - for standard input.")
    ],
) -> None:
    """Check a record's seed, shuffles, moves and scores, with no server."""
    record = file.read(_MOST_BYTES + 1)
    if len(record) > _MOST_BYTES:
        raise CommandError(f"The file is over {_MOST_BYTES} bytes, too large to be a record.")
    verifier = Verifier(record)
    try:
        for _ in verifier:
            pass
    except BadRecord as error:
        raise CommandError(str(error)) from None
    last = verifier.history[-1]
    outline = last.outline
    winners = "".join(f", won by seat {seat}" for seat in outline.winners)
    print(f"The record is consistent: {last.revision} revisions, {outline.end_reason}{winners}.")
    print(f"Its seed has the hash {outline.seed_hash}.")
    print(
        "Compare that with the hash that the game showed: a record cannot prove where it is from."
    )
    if outline.chosen_seed or outline.from_position:
        print("The host chose the seed or the position, and so could know the deck.")
    if verifier.under_old_rules:
        print(
            f"Moves decided under an older version of the rules: {verifier.under_old_rules}."
            " They were checked for all but legality."
        )
