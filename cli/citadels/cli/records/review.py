"""`citadels review`"""

import asyncio
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from citadels.cli.errors import CommandError
from citadels.cli.files import names_a_file, read_all, read_file
from citadels.cli.options import Json, number_option
from citadels.cli.session import Session, client_command, find_game
from citadels.cli.terminal.chances import chances_line, percent
from citadels.cli.terminal.progress import progress_bar
from citadels.cli.terminal.screen import say
from citadels.cli.terminal.words import words
from citadels.engine.text import Language, find_language
from citadels.v1.review_pb2 import ReviewMoment, SeatSummary

Reviewed = tuple[list[ReviewMoment], Sequence[SeatSummary], Sequence[str]]  # and the seats' names


@client_command
async def review(
    session: Session,
    game: Annotated[
        str,
        typer.Argument(
            metavar="GAME|FILE", help="An ended game, a record, or - for standard input."
        ),
    ],
    seat: Annotated[int, number_option("Judge only this seat's moves.")] = 0,
    as_json: Json = False,
) -> None:
    """Find a game's mistakes and turning points.

    Each move is judged only by what its seat could know. A record needs no server.
    """
    language = find_language(session.language_tag)
    if game == "-":
        moments, summaries, names = await _of_record(read_all(sys.stdin.buffer), seat, language)
    elif names_a_file(game):
        moments, summaries, names = await _of_record(read_file(Path(game)), seat, language)
    else:
        moments, summaries, names = await _of_game(session, game, seat, language)
    for moment in moments:
        if seat not in (0, moment.seat):
            moment.ClearField("verdict")
    if as_json:
        for line in _json_lines(moments):
            print(line)
    else:
        summaries = [summary for summary in summaries if seat in (0, summary.seat)]
        for line in _report(moments, summaries, names, words(language.tag)):
            say(line, hang=2)


async def _of_game(session: Session, name: str, seat: int, language: Language) -> Reviewed:
    async with session.as_player_if_known() as client:
        found = await find_game(client, name)
        game, moments = found.update.game, list[ReviewMoment]()
        _require_seat(seat, len(game.seats))
        with progress_bar() as bar:
            task = bar.add_task(words(language.tag)["reviewing"])
            async for part in client.review_game(game.id, invite_code=found.invite_code):
                moments += part.moments
                bar.update(task, completed=part.reviewed_revision, total=part.last_revision)
    return moments, part.summaries, [each.label or language.seat(each.seat) for each in game.seats]


async def _of_record(record: bytes, seat: int, language: Language) -> Reviewed:
    from citadels.services.presenting.review import names_in, to_moment, to_summaries
    from citadels.services.review.thinking import moments_of
    from citadels.tables import records
    from citadels.tables.verify import verified

    try:
        history = verified(record).history
    except records.BadRecord as error:
        raise CommandError(language.refusal(error.sentence)) from None
    found = []
    names = names_in(history[-1], records.heading(record)[1], language)
    _require_seat(seat, len(names))
    with progress_bar() as bar:
        task = bar.add_task(words(language.tag)["reviewing"], total=len(history))
        for moment in moments_of(history, seat=seat):
            found.append(moment)
            bar.update(task, completed=moment.revision)
            await asyncio.sleep(0)  # where Ctrl-C takes effect
    moments = [to_moment(one, history[one.revision - 2], names, language) for one in found]
    return moments, to_summaries(found), names


def _require_seat(seat: int, seats: int) -> None:
    if seat > seats:
        raise CommandError(f"The game has only {seats} seats.")


def _json_lines(moments: Sequence[ReviewMoment]) -> Iterator[str]:
    for moment in moments:
        if moment.HasField("verdict"):
            verdict = moment.verdict
            yield json.dumps(
                {
                    "revision": moment.revision,
                    "seat": moment.seat,
                    "played": verdict.played.notation,
                    "best": verdict.best.notation,
                    "win_chance": verdict.win_chance,
                    "loss": verdict.loss,
                    "mistake": verdict.mistake,
                    "already_lost": verdict.already_lost,
                    "reason": verdict.reason,
                }
            )


def _report(
    moments: Sequence[ReviewMoment],
    summaries: Sequence[SeatSummary],
    names: Sequence[str],
    words: Mapping[str, str],
) -> Iterator[str]:
    for moment in moments:
        verdict = moment.verdict
        if verdict.mistake:
            yield words["mistake"].format(
                revision=moment.revision,
                name=names[moment.seat - 1],
                played=verdict.played.label,
                chance=percent(verdict.win_chance),
                best=verdict.best.label,
                best_chance=percent(verdict.win_chance + verdict.loss),
            )
            yield f"  {verdict.reason}"
        if moment.turning_point:
            chances = chances_line(moment.chances, names)
            yield words["turning_point"].format(revision=moment.revision, chances=chances)
    if any(one.turning_point for one in moments) and any(one.mistakes for one in summaries):
        yield words["whose_chances"]
    for one in summaries:
        yield words["mistakes_of"].format(
            name=names[one.seat - 1],
            mistakes=one.mistakes,
            decisions=one.decisions,
            accuracy=percent(one.accuracy),
        )
        if one.costliest:
            yield "  " + words["costliest"].format(revisions=", ".join(map(str, one.costliest)))
    if not summaries:
        yield words["no_decisions"]
