"""Reviews and hints as messages, with their moves in words."""

from collections.abc import AsyncIterator, Mapping, Sequence

from citadels import engine
from citadels.engine.text import Language
from citadels.services.games.errors import game_not_found
from citadels.services.players.directory import Directory
from citadels.services.presenting.seat_names import labels_of
from citadels.services.presenting.structs import to_message
from citadels.services.review.moments import StoredMoment, Why, sentence_of, summaries
from citadels.tables.table import Table
from citadels.v1 import review_pb2 as pb
from citadels.v1.board_pb2 import Move


async def seat_names(directory: Directory, table: Table, language: Language) -> list[str]:
    return names_in(table, await directory.names(table.outline.members), language)


def names_in(table: Table, players: Mapping[str, str], language: Language) -> list[str]:
    labels = labels_of(table.outline.seats, players)
    return [label or language.seat(seat) for seat, label in enumerate(labels, 1)]


def worded(
    asked: Table, moves: Sequence[engine.Move], names: Sequence[str], language: Language
) -> list[pb.WordedMove]:
    """Answers to that table's prompt."""
    assert asked.state is not None
    view = engine.view(asked.state, asked.waiting_on)
    return [
        pb.WordedMove(
            move=to_message(move, Move), notation=str(move), label=language.move(move, view, names)
        )
        for move in moves
    ]


def explained(why: Why, language: Language) -> str:
    return language.refusal(sentence_of(why)) if why else ""


def to_summaries(moments: Sequence[StoredMoment]) -> list[pb.SeatSummary]:
    return [pb.SeatSummary(**summary._asdict()) for summary in summaries(moments)]


def to_moment(
    moment: StoredMoment, before: Table, names: Sequence[str], language: Language
) -> pb.ReviewMoment:
    """`before` is the game at the revision before the moment's."""
    message = pb.ReviewMoment(
        revision=moment.revision,
        seat=moment.seat,
        chances=moment.chances,
        turning_point=moment.turning_point,
    )
    if verdict := moment.verdict:
        played, best = worded(before, [verdict.played, verdict.best], names, language)
        message.verdict.CopyFrom(
            pb.Verdict(
                played=played,
                best=best,
                win_chance=verdict.win_chance,
                loss=verdict.loss,
                mistake=verdict.mistake,
                reason=explained(verdict.why, language),
                already_lost=verdict.already_lost,
            )
        )
    return message


async def before(moment: StoredMoment, history: AsyncIterator[Table]) -> Table:
    """Reads on through a game's history, as far as the revision before a moment's."""
    async for table in history:
        if table.revision == moment.revision - 1:
            return table
    raise game_not_found()  # it has been pruned meanwhile
