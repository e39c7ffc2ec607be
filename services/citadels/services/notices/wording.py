"""What a notice says. It uses only what a spectator of the game may know."""

from typing import NamedTuple

from citadels.engine.text import Language, Sentence
from citadels.services.games.registry import Games
from citadels.services.players.directory import Directory
from citadels.services.players.notifying import PlayerNotice
from citadels.services.site.face import Site
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline, Table

_LONGEST = 400  # characters of a title or a body, which keeps a push within 4,096 bytes


class NoticeText(NamedTuple):
    title: str
    body: str
    expires_at: int | None = None


class NoticeWording:
    def __init__(self, games: Games, directory: Directory, site: Site) -> None:
        self._games = games
        self._directory = directory
        self._site = site

    async def of(self, notice: PlayerNotice, language: Language) -> NoticeText | None:
        """None if the notice is no longer true."""
        if not notice.game_id:
            said = language.refusal(Sentence(notice.sentence, **notice.arguments))
            return NoticeText(self._site.name[:_LONGEST], said[:_LONGEST])
        try:
            table = (await self._games.get(notice.game_id)).table
        except Refusal:  # it was pruned, or is damaged
            return None
        if (title := _title(notice, table, self._games.now())) is None:
            return None
        others = await self._directory.names(table.outline.members - {notice.player})
        names = tuple(sorted(filter(None, others.values())))
        body = Sentence("notice_with", names=names) if names else Sentence("notice_with_bots")
        expires_at = table.deadline if notice.prompt_revision else None
        return NoticeText(language.refusal(title), language.refusal(body)[:_LONGEST], expires_at)


def _title(notice: PlayerNotice, table: Table, now: int) -> Sentence | None:
    outline, player = table.outline, notice.player
    asked = outline.player_at(table.waiting_on) == player
    unanswered = asked and table.prompt_revision == notice.prompt_revision
    match notice.kind:
        case "move" if unanswered:
            return Sentence("notice_move")
        case "clock" if unanswered and table.deadline:
            minutes = max(1, round((table.deadline - now) / 60_000))
            if minutes < 120:
                return Sentence("notice_minutes_left", minutes=minutes)
            return Sentence("notice_hours_left", hours=round(minutes / 60))
        case "invitation" if outline.state == "open" and player in outline.invited:
            return Sentence("notice_rematch" if outline.rematch_of else "notice_invitation")
        case "round" if not table.ended and not _has_left(outline, player):
            return Sentence("notice_round")
        case "end" if outline.result and (seat := outline.seat_of(player)):
            if seat in outline.winners:
                return Sentence("notice_won")
            place = outline.result.seats[seat - 1].place
            return Sentence("notice_placed", place=place, seats=len(outline.seats))
        case "end":
            return Sentence("notice_stopped")
    return None


def _has_left(outline: Outline, player: str) -> bool:
    absence = outline.occupant(outline.seat_of(player)).absence
    return absence is not None and absence.cause != "timed_out"
