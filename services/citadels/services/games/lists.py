"""The lists that a game is on. They are a projection: its events alone decide them."""

import hashlib
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from citadels.engine import Setup
from citadels.engine.serving import preview
from citadels.eventstore import EventStore, Listed, Listing
from citadels.services.games.bot_moves import ALIASES
from citadels.tables.table import Outline, Table

ENDED = "ended"
EXHIBITION = "exhibition"  # the one that has not ended
PAST_EXHIBITIONS = "exhibition:ended"
SEEKING = "seeking"  # the matched tables that are open

_EVERY = 2**31 - 1  # a page size that no list reaches

outline_from = msgspec.json.Decoder(Outline).decode


def public(state: str) -> str:
    return f"public:{state}"


def unlisted(state: str) -> str:
    """The open or running games that are not public."""
    return f"unlisted:{state}"


def of_everyone(state: str) -> list[str]:
    """The lists that together hold every game in a state, or in any if it is empty."""
    unfinished = [one for one in ("open", "running") if state in ("", one)]
    labels = [*map(public, unfinished), *map(unlisted, unfinished)]
    return [*labels, ENDED] if state in ("", "ended") else labels


def of_player(player: str, state: str) -> str:
    return f"player:{player}:{state}"


def unfinished_of(player: str) -> tuple[str, str]:
    return of_player(player, "open"), of_player(player, "running")


def invited(player: str) -> str:
    """The open tables that the player is asked to join."""
    return f"invited:{player}"


def declined(player: str, host: str) -> str:
    """The tables at which the player declined that host's invitation."""
    return f"declined:{player}:{host}"


def pool_of(outline: Outline) -> str:
    """A key that is the same for all who want this kind of table."""
    return _pool(outline.setup, outline.options.time_limit, outline.rated)


@lru_cache(1024)
def _pool(setup: Setup, time_limit: int | None, rated: bool) -> str:
    """By the cards that the set-up plays, however it names them."""
    cards = preview(setup)
    ranks = len(preview(replace(setup, random=False)).cast)
    kind = setup.edition, setup.seats, setup.crown, cards.city_size, ranks, cards.cast
    wish = kind, sorted(cards.uniques), time_limit, rated
    return hashlib.sha256(msgspec.json.encode(wish)).hexdigest()[:20]


def matched(pool: str, state: str = "") -> str:
    """All the matched tables of a pool, or with "open" only those."""
    return f"matched:{pool}:{state}"


def public_past_of(player: str) -> str:
    """The player's public games that have ended."""
    return f"public:player:{player}"


def rematches_of(game_id: str) -> str:
    return f"rematch:{game_id}"


def public_past_of_bot(bot: str) -> str:
    """The public games that have ended, in which the bot had a seat of its own."""
    return f"public:bot:{ALIASES.get(bot, bot)}"


def imported_by(player: str) -> str:
    return f"imported:{player}"


def concerning(player: str) -> tuple[str, ...]:
    """The lists that together hold every game that the player has a part in."""
    return of_player(player, ""), invited(player), imported_by(player)


def is_public(outline: Outline) -> bool:
    """Whether strangers are told of the game. An imported one was not played here."""
    reserved = outline.rematch_of and outline.state == "open"
    return not (outline.options.private or reserved or outline.imported_at)


def listing(table: Table) -> Listing:
    outline = table.outline
    states = ("",) if table.ended and not outline.started else ("", outline.state)
    labels = [of_player(player, state) for player in sorted(outline.members) for state in states]
    if outline.importer:
        labels.append(imported_by(outline.importer))
    labels += map(invited, sorted(outline.concerned - outline.members))
    if not outline.imported_at:
        labels += [declined(*pair) for pair in sorted(table.declined)]
        if outline.rematch_of:
            labels.append(rematches_of(outline.rematch_of))
        if outline.origin == "matched":
            labels.append(matched(pool_of(outline)))
            if outline.state == "open":
                labels += [SEEKING, matched(pool_of(outline), "open")]
    if is_public(outline):
        labels += map(public, states)
        if table.ended and outline.started:
            labels += map(public_past_of, sorted(outline.members))
            labels += sorted({public_past_of_bot(s.bot) for s in outline.seats if not s.player})
    elif not table.ended:
        labels.append(unlisted(outline.state))
    if table.ended:
        labels.append(ENDED)
    if outline.origin == "exhibition" and not outline.imported_at:
        labels.append(PAST_EXHIBITIONS if table.ended else EXHIBITION)
    sort_key = outline.imported_at or outline.created_at
    return Listing(tuple(labels), msgspec.json.encode(outline), sort_key)


async def whole(store: EventStore, *labels: str) -> list[Listed]:
    """Reads these lists whole. Use it only for lists that a limit keeps short."""
    return [row for label in labels for row in await store.listed(label, None, _EVERY)]


async def unfinished_games(store: EventStore, player: str) -> list[str]:
    """The ids of the open and running games that the player hosts or has a seat in."""
    return [row.game_id for row in await whole(store, *unfinished_of(player))]
