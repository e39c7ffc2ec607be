"""Who may see which game, and from which seat's view."""

from collections.abc import Callable
from time import monotonic
from typing import Literal, Protocol

from citadels.engine import OPEN, SPECTATOR
from citadels.engine.text import Sentence
from citadels.services.games.errors import game_not_found
from citadels.services.games.invite_codes import InviteCodes, linked_game
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Games
from citadels.services.players.caller import Caller
from citadels.services.players.codes import read_code
from citadels.tables.refusal import Refusal
from citadels.tables.seating import require_not_barred
from citadels.tables.table import Table

Perspective = int | Literal["own", "spectator", "open"]  # a number is a seat

_TOURNAMENT_SECONDS = 5  # between a stream's questions to a private tournament


class TournamentGate(Protocol):
    """What a tournament decides about its tables."""

    async def admits(self, tournament_id: str, player: str, code: str) -> bool:
        """Whether a player, or the holder of an invite code, may see them."""

    async def has_entrant(self, tournament_id: str, player: str) -> bool:
        """Whether the player is in its standings, and has not been removed."""

    async def has_rival(self, player: str, rival: str) -> bool:
        """Whether the rival plays in a running tournament that has the player as an entrant."""


class NamesGame(Protocol):
    """A request that names a game by its id, its invite code, or both."""

    game_id: str
    invite_code: str


class Access:
    def __init__(self, games: Games, codes: InviteCodes, tournaments: TournamentGate) -> None:
        self._games = games
        self._codes = codes
        self._tournaments = tournaments

    async def game(self, request: NamesGame, caller: Caller) -> LiveGame:
        """The game that the request names, up to date, if the caller may watch it."""
        if not request.game_id and not request.invite_code:
            raise Refusal("BAD_REQUEST", "needs_game")
        game = await self._games.find(request.game_id or linked_game(request.invite_code))
        if game is not None and await self._admits(game.table, caller.player):
            return game
        if game is not None:
            require_not_barred(game.table, caller.player)
            cup, typed = game.table.outline.tournament, read_code(request.invite_code)
            if cup and await self._tournaments.admits(cup, caller.player, typed):
                return game
        if request.invite_code:
            code = await self._codes.look_up(request.invite_code, caller)
            if code is not None and request.game_id in ("", code.game_id):
                if game is None or game.id != code.game_id:
                    game = await self._games.get(code.game_id)
                require_not_barred(game.table, caller.player)
                if code.bars >= len(game.table.barred) or _visible(game.table, caller.player):
                    return game
            # A private game and no game get the same answer here too.
            raise Refusal("GAME_NOT_FOUND", "wrong_invite_code")
        raise game_not_found()

    async def invite_code(self, game: LiveGame, player: str, typed: str = "") -> str:
        """A private game's code, for its members. Others get back only the code that they `typed`.

        So whoever is let in without a code has none to keep once they are shut out.
        """
        outline = game.table.outline
        own = bool(player) and player in (*outline.members, outline.importer)
        if not outline.options.private or not (own or typed):
            return ""
        code = await self._codes.code_of(game.id, len(game.table.barred))
        if own or read_code(typed) == read_code(code):
            return code
        return read_code(typed).lower() if outline.tournament else ""

    async def _admits(self, table: Table, player: str) -> bool:
        """Whether the player needs no code. A rematch admits the members of the game before it."""
        if _visible(table, player):
            return True
        before = table.outline.rematch_of
        if not (before and player) or was_turned_away(table, player):
            return False
        old = await self._games.find(before)
        return old is not None and player in old.table.outline.members - table.barred


class Admission:
    """A stream's right to go on showing a game. It ends when a new call would be refused."""

    __slots__ = ("_access", "_asked_at", "_caller", "_game", "_request", "_table")

    def __init__(self, access: Access, game: LiveGame, request: NamesGame, caller: Caller) -> None:
        self._access, self._game, self._request, self._caller = access, game, request, caller
        self._table, self._asked_at = game.table, monotonic()

    @property
    def in_doubt(self) -> bool:
        now, then = self._game.table, self._table
        if _visible(now, self._caller.player):
            return False
        if now.outline.tournament and monotonic() - self._asked_at > _TOURNAMENT_SECONDS:
            return True
        return now.outline is not then.outline or now.barred != then.barred

    async def confirm(self) -> None:
        self._table, self._asked_at = self._game.table, monotonic()
        try:
            await self._access.game(self._request, self._caller)
        except Refusal as refusal:
            if refusal.reason == "GAME_NOT_FOUND":
                raise Refusal("GAME_NOT_FOUND", "no_longer_admitted") from None
            raise


def was_turned_away(table: Table, player: str) -> bool:
    """Whether a private table's host has withdrawn the player's invitation."""
    return player in table.withdrawn and not _visible(table, player)


def require_visible(table: Table, player: str) -> None:
    """For the calls that take no invite code."""
    if not _visible(table, player):
        raise game_not_found()


def require_still_admitted(then: Table, now: Table, player: str) -> None:
    """Refuses a caller who came in by an invite code that a bar has ended since."""
    if len(now.barred) > len(then.barred) and not _visible(now, player):
        require_not_barred(now, player)
        raise Refusal("GAME_NOT_FOUND", "wrong_invite_code")


def eyes(perspective: Perspective, now: Table, player: str) -> Callable[[Table], int]:
    """The viewer at each revision, for a caller who asks while the game is as `now`."""
    fixed = None
    if isinstance(perspective, int):
        now.outline.occupant(perspective)
        if now.ended:
            fixed = perspective
        elif perspective != now.outline.seat_of(player):
            raise _still_secret()
    elif perspective == "open":
        if not now.ended:
            raise _still_secret()
        fixed = OPEN
    elif perspective == "spectator" or not player:
        return lambda table: SPECTATOR

    def viewer(table: Table) -> int:
        # Seats change hands until the start, so the caller's own is looked up at each revision.
        if table.state is None:
            return SPECTATOR
        return table.outline.seat_of(player) if fixed is None else fixed

    return viewer


def require_revision(table: Table, revision: int) -> None:
    if not 0 <= revision <= table.revision:
        raise Refusal(
            "UNKNOWN_REVISION", "unknown_revision", last=table.revision, revision=revision
        )


def require_ended(table: Table, otherwise: Sentence) -> None:
    if not table.ended:
        raise Refusal("GAME_NOT_ENDED", otherwise)


def _visible(table: Table, player: str) -> bool:
    outline = table.outline
    imported_it = bool(player) and player == outline.importer
    return not outline.options.private or player in outline.named or imported_it


def _still_secret() -> Refusal:
    return Refusal("STILL_SECRET", "still_secret")
