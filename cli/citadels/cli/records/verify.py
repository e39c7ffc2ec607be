"""`citadels verify`."""

from typing import Annotated

import typer

from citadels.cli.errors import CommandError
from citadels.cli.files import read_all
from citadels.tables.records import BadRecord
from citadels.tables.verify import verified


def verify(
    file: Annotated[
        typer.FileBinaryRead, typer.Argument(help="A record, or - for standard input.")
    ],
) -> None:
    """Check a record's seed, shuffles, moves and scores, with no server."""
    try:
        verifier = verified(read_all(file))
    except BadRecord as error:
        raise CommandError(str(error)) from None
    last = verifier.history[-1]
    outline = last.outline
    winners = "".join(f", won by seat {seat}" for seat in outline.winners)
    placings = enumerate(outline.result.seats if outline.result else (), 1)
    forfeits = "".join(f", forfeited by seat {seat}" for seat, own in placings if own.forfeit)
    ending = f"{outline.end_reason}{winners}{forfeits}"
    print(f"The record is consistent: {last.revision} revisions, {ending}.")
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
