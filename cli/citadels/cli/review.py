"""`citadels review`"""

import json
import sys
from collections.abc import Iterable
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from citadels.cli.errors import CommandError
from citadels.cli.files import read_all
from citadels.cli.options import Json, number_option
from citadels.review import Moment
from citadels.review import review as review_events
from citadels.tables.plays import plays_of
from citadels.tables.records import BadRecord
from citadels.tables.verify import Verifier


def review(
    file: Annotated[
        typer.FileBinaryRead, typer.Argument(help="A record, or - for standard input.")
    ],
    seat: Annotated[int, number_option("Judge only this seat's moves.")] = 0,
    as_json: Json = False,
) -> None:
    """Find a game's mistakes and turning points.

    Each move is judged only by what its seat could know.
    """
    verifier = Verifier(read_all(file))
    try:
        for _ in verifier:
            pass
    except BadRecord as error:
        raise CommandError(str(error)) from None
    seats = len(verifier.history[-1].outline.seats)
    if seat > seats:
        raise CommandError(f"The game has only {seats} seats.")
    revisions, events = zip(*plays_of(verifier.history), strict=True)
    moments = track(
        review_events(events, [seat] if seat else None, start=revisions.count(0)),
        "Reviewing",
        len(events) - revisions.count(0),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    reviewed = [(revisions[moment.event], moment) for moment in moments]
    for line in json_lines(reviewed) if as_json else report(reviewed):
        print(line)


def json_lines(reviewed: Iterable[tuple[int, Moment]]) -> Iterable[str]:
    for revision, moment in reviewed:
        if verdict := moment.verdict:
            yield json.dumps(
                {
                    "revision": revision,
                    "seat": moment.seat,
                    "played": str(verdict.played),
                    "best": str(verdict.best),
                    "win_chance": round(verdict.win_chance, 4),
                    "loss": round(verdict.loss, 4),
                    "mistake": verdict.mistake,
                }
            )


def report(reviewed: Iterable[tuple[int, Moment]]) -> Iterable[str]:
    losses: dict[int, list[float]] = {}
    for revision, moment in reviewed:
        if verdict := moment.verdict:
            losses.setdefault(moment.seat, []).append(verdict.loss * verdict.mistake)
            if verdict.mistake:
                yield (
                    f'Revision {revision}: seat {moment.seat} played "{verdict.played}" for a '
                    f'{verdict.win_chance:.0%} chance. "{verdict.best}" gave '
                    f"{min(1, verdict.win_chance + verdict.loss):.0%}."
                )
        if moment.turning_point:
            chances = ", ".join(f"seat {n} {p:.0%}" for n, p in enumerate(moment.chances, 1))
            yield f"Revision {revision}: a turning point. Now {chances}."
    for seat, lost in sorted(losses.items()):
        mistakes = sum(map(bool, lost))
        yield (
            f"Seat {seat}: {mistakes} mistake{'s' * (mistakes != 1)} "
            f"in {len(lost)} decision{'s' * (len(lost) != 1)}."
        )
    if not losses:
        yield "There is no decision to review."
