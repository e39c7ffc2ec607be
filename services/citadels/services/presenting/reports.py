"""The API's messages about reports."""

from collections.abc import Sequence

from citadels.eventstore import EventStore
from citadels.services.chat.rows import Message
from citadels.services.games import lists
from citadels.services.players.directory import Directory
from citadels.services.presenting.game import timestamp
from citadels.services.reports.rows import Filed, Quote
from citadels.v1 import report_pb2 as pb


class ReportMessages:
    def __init__(self, directory: Directory, store: EventStore) -> None:
        self._directory = directory
        self._store = store

    async def whole(self, reports: Sequence[Filed], moderator: str) -> list[pb.PlayerReport]:
        named = {one for *_, report in reports for one in (report.reporter_id, report.other_id)}
        names = await self._directory.names(named - {""})
        playing = await lists.unfinished_games(self._store, moderator) if reports else []
        messages = [own_report(filed) for filed in reports]
        for message, (*_, report) in zip(messages, reports, strict=True):
            message.reporter_name = names.get(report.reporter_id, "")
            message.other_id, message.other_name = report.other_id, names.get(report.other_id, "")
            message.pattern = pb.ReportPattern.Value(
                f"REPORT_PATTERN_{report.pattern.upper() or 'UNSPECIFIED'}"
            )
            message.messages.extend(_readable(report.messages, playing))
        return messages

    async def quoted(self, said: Sequence[Quote], moderator: str) -> list[pb.PastMessage]:
        playing = await lists.unfinished_games(self._store, moderator) if said else []
        return _readable(said, playing)


def _readable(said: Sequence[Quote], playing: Sequence[str]) -> list[pb.PastMessage]:
    """Leaves out the moderator's own unfinished games, whose spectators they must not hear."""
    return [
        pb.PastMessage(id=one.id, game_id=one.game_id, text=one.text, time=timestamp(one.at))
        for one in said
        if one.game_id not in playing
    ]


def own_report(filed: Filed) -> pb.PlayerReport:
    """What its reporter may know of a report. The evidence may come from rooms closed to them."""
    report = filed.report
    return pb.PlayerReport(
        id=str(filed.id),
        time=timestamp(round(filed.at.timestamp() * 1000)),
        state=pb.ReportState.Value(f"REPORT_STATE_{filed.state.upper()}"),
        player_id=report.player_id,
        player_name=report.player_name,
        text=report.text,
        game_ids=report.game_ids,
        reporter_id=report.reporter_id,
        message_id=report.message_id,
    )


def quotes(messages: Sequence[Message]) -> list[Quote]:
    return [Quote(one.id, one.game_id, one.text, one.at) for one in messages]
