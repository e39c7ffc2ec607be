"""Playing an ended game again, at a table whose id follows from the old one's."""

from functools import partial

from msgspec.structs import replace

from citadels.engine.text import Sentence
from citadels.eventstore import EventStore
from citadels.services.games import lists
from citadels.services.games.access import require_ended, require_visible, was_turned_away
from citadels.services.games.creation import Creation, seeded
from citadels.services.games.live import LiveGame
from citadels.services.games.registry import Games
from citadels.services.lobby.invitations import Invitations
from citadels.services.lobby.tables import Tables
from citadels.services.players.blocks import Blocks
from citadels.services.players.caller import Caller
from citadels.tables import seating
from citadels.tables.refusal import Refusal

_ATTEMPTS = 10  # how often a rematch that ends unstarted can be replaced by another


class Rematches:
    def __init__(
        self,
        games: Games,
        store: EventStore,
        creation: Creation,
        invitations: Invitations,
        tables: Tables,
        blocks: Blocks,
    ) -> None:
        self._games = games
        self._store = store
        self._creation = creation
        self._invitations = invitations
        self._tables = tables
        self._blocks = blocks

    async def ask(self, game_id: str, caller: Caller, entropy: str) -> LiveGame:
        """Seats the caller in a game's rematch, and makes it if nobody has yet."""
        player = caller.player
        old = (await self._games.get(game_id)).table
        require_visible(old, player)
        if player not in old.outline.members:
            raise Refusal("NOT_SEATED", "rematch_for_members")
        require_ended(old, Sentence("rematch_before_end"))
        new = seeded()
        created = replace(
            old.created,
            seed=new.seed,
            seed_hash=new.seed_hash,
            chosen_seed=False,
            rematch_of=game_id,
            origin=None,
            tournament="",
            options=replace(old.created.options, start_when_full=True),
        )
        rematch_id, rematch = await self._find(game_id)
        if rematch is None:
            others = {seat.player for seat in old.outline.seats} - {"", player}
            invited = await self._invitations.willing(player, others)
            lay = partial(seating.lay_rematch, old=old.outline, invited=invited, entropy=entropy)
            rematch = await self._creation.host(rematch_id, caller, created, lay)
        if was_turned_away(rematch.table, player):
            raise Refusal("NOT_INVITED", "invitation_withdrawn")
        await self._tables.require_welcome(rematch.table.outline, player)
        seat = partial(seating.rejoin, old=old.outline, player=player, entropy=entropy)
        await self._creation.seat(rematch, player, seat)
        return rematch

    async def shown_to(self, game: LiveGame, player: str) -> str:
        """The id of the game's rematch, if there is one and the player may know it."""
        member = player in game.table.outline.members
        if not game.table.ended or (game.table.outline.options.private and not member):
            return ""
        rematch_id, rematch = await self._find(game.id)
        # Until it starts, its id would let a stranger take one of the players' seats.
        if rematch is None or not (member or rematch.table.state):
            return ""
        offer = rematch.table.outline
        uninvited = offer.state == "open" and player not in offer.named
        if uninvited and await self._blocks.between({player, offer.host}):
            return ""
        return "" if was_turned_away(rematch.table, player) else rematch_id

    async def _find(self, game_id: str) -> tuple[str, LiveGame | None]:
        """The id of a game's rematch, and the rematch if there is one yet."""
        earlier = await self._store.listed(lists.rematches_of(game_id), None, _ATTEMPTS)
        for row in earlier:
            outline = lists.outline_from(row.summary)
            if outline.started or outline.state == "open" or len(earlier) == _ATTEMPTS:
                return row.game_id, await self._games.find(row.game_id)
        after = earlier[0].game_id if earlier else ""
        return self._creation.derive_id("rematch", game_id, after), None
