"""Which set-ups and positions are legal."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from citadels.engine.model.city import City, plain
from citadels.engine.model.edition import Edition
from citadels.engine.model.errors import IllegalSetup, quoted
from citadels.engine.model.hooks import UNIQUE, Character, english
from citadels.engine.model.origins import Position, SeatPosition, Setup
from citadels.engine.rules.rounds import LAST_ROUND
from citadels.engine.setup.editions import EDITIONS

Origin = TypeVar("Origin", bound=Setup | Position)

UNIQUES_IN_DECK = 14
MAX_GOLD = 1000
MAX_CARDS = 500


def check(origin: Origin) -> Origin:
    """Returns the set-up or position with its defaults filled in, or raises `IllegalSetup`."""
    edition = _known(origin.edition or "2016", EDITIONS, "edition", "There is")
    seats = len(origin.seats) if isinstance(origin, Position) else origin.seats or 4
    if not edition.min_seats <= seats <= edition.max_seats:
        raise IllegalSetup(
            f"The {edition.id} edition takes {edition.min_seats} to {edition.max_seats} seats, "
            f"not {seats}.",
            key="seats",
        )
    if origin.city_size not in (0, 7, 8):
        raise IllegalSetup(f"The city_size is 7 or 8, not {origin.city_size}.", key="city_size")
    if not 0 <= origin.crown <= seats:
        raise IllegalSetup(
            f"The crown goes to a seat from 1 to {seats}, not {origin.crown}.", key="crown"
        )
    city_size = origin.city_size or (8 if seats <= 3 else edition.city_size)
    origin = replace(origin, edition=edition.id, city_size=city_size)
    if isinstance(origin, Position):
        _check_position(origin, edition)
        cast = _position_cast(origin, edition)
        return replace(origin, cast=cast, crown=origin.crown or 1, round=origin.round or 1)
    assert isinstance(origin, Setup)
    _check_setup(replace(origin, seats=seats), edition)
    return replace(origin, seats=seats)


def needs_rank_nine(edition: Edition, seats: int) -> bool:
    return seats in (3, 8) and bool(edition.presets)


def _check_setup(setup: Setup, edition: Edition) -> None:
    if not edition.presets:
        for choice in ("preset", "cast", "uniques", "random", "rank_nine"):
            if getattr(setup, choice):
                raise IllegalSetup(
                    f'The {edition.id} edition has a fixed cast and deck: leave out "{choice}".'
                )
    if setup.preset:
        _known(setup.preset, edition.presets, "preset", "There is")
    if setup.rank_nine and setup.seats == 2:
        raise IllegalSetup("A rank 9 is not allowed with 2 seats.")
    if setup.cast:
        cast = _by_rank(setup.cast, edition)
        _check_cast(cast, edition, setup.seats)
        if setup.rank_nine and 9 not in cast:
            raise IllegalSetup("A rank 9 is asked for, but the cast has none.")
    for card, count in Counter(setup.uniques).items():
        if _known(card, edition.districts, "district", _has(edition)).type != UNIQUE:
            raise IllegalSetup(f"The {english(card)} is not a unique district.")
        if count > 1:
            raise IllegalSetup(f"The {english(card)} is chosen more than once.")
    if len(setup.uniques) not in (0, UNIQUES_IN_DECK):
        raise IllegalSetup(
            f"The deck takes {UNIQUES_IN_DECK} unique districts, not {len(setup.uniques)}."
        )


def _by_rank(names: Iterable[str], edition: Edition) -> dict[int, Character]:
    cast: dict[int, Character] = {}
    for name in names:
        character = _known(name, edition.characters, "character", _has(edition))
        if cast.get(character.rank) is character:
            raise IllegalSetup(f"The {english(name)} is in the cast more than once.", word=name)
        if rival := cast.get(character.rank):
            raise IllegalSetup(
                f"A cast has one character for each rank, but the {english(rival.id)} and the "
                f"{english(name)} both have rank {character.rank}.",
                word=name,
            )
        cast[character.rank] = character
    return cast


def _check_cast(cast: dict[int, Character], edition: Edition, seats: int) -> None:
    for rank in range(1, 9):
        if rank not in cast:
            raise IllegalSetup(f"The cast has no character of rank {rank}.")
    if 9 in cast and seats == 2:
        raise IllegalSetup("A rank 9 is not allowed with 2 seats.", word=cast[9].id)
    if 9 not in cast and needs_rank_nine(edition, seats):
        raise IllegalSetup(f"A rank 9 is required with {seats} seats.")
    for character in cast.values():
        if seats < character.min_seats:
            raise IllegalSetup(
                f"The {english(character.id)} needs at least {character.min_seats} seats.",
                word=character.id,
            )


def _position_cast(position: Position, edition: Edition) -> tuple[str, ...]:
    seats = len(position.seats)
    held = [character for seat in position.seats for character in seat.characters]
    named = _by_rank(dict.fromkeys([*position.cast, *held]), edition)
    for character, count in Counter(held).items():
        if count > 1:
            raise IllegalSetup(f"The {english(character)} is held more than once.", word=character)
    basic = edition.presets["first_game"].cast if edition.presets else tuple(edition.characters)
    cast = _by_rank(basic[: 9 if needs_rank_nine(edition, seats) else 8], edition) | named
    _check_cast(cast, edition, seats)
    return tuple(cast[rank].id for rank in sorted(cast))


def _check_position(position: Position, edition: Edition) -> None:
    if not 0 <= position.round <= LAST_ROUND:
        raise IllegalSetup(
            f"The round is from 1 to {LAST_ROUND}, not {position.round}.", key="round"
        )
    if not 0 <= position.tax <= MAX_GOLD:
        raise IllegalSetup(f"The tax is from 0 to {MAX_GOLD} gold, not {position.tax}.", key="tax")
    cards = position_cards(position)
    if len(cards) > MAX_CARDS:
        raise IllegalSetup(
            f"A position holds at most {MAX_CARDS} cards, not {len(cards)}.", key="deck"
        )
    for card, count in Counter(cards).items():
        limit = _known(card, edition.districts, "district", _has(edition)).max_in_position
        if limit is not None and count > limit:
            raise IllegalSetup(f"A position cannot hold a second {english(card)}.", word=card)
    for number, seat in enumerate(position.seats, 1):
        _check_seat(number, seat, City(edition, seat.city), position.city_size)
        _check_plain(seat.hand, "hand", number)
        _check_plain(seat.museum, "museum", number)
    _check_plain(position.deck, "deck", 0)


def _check_plain(cards: tuple[str, ...], key: str, seat: int) -> None:
    for card in cards:
        if card != plain(card):
            message = (
                f"Only a district in a city can be beautified, and {quoted(card)} is not in one."
            )
            raise IllegalSetup(message, key=key, seat=seat, word=card)


def _check_seat(number: int, seat: SeatPosition, city: City, city_size: int) -> None:
    if not 0 <= seat.gold <= MAX_GOLD:
        raise IllegalSetup(
            f"The gold of seat {number} is from 0 to {MAX_GOLD}, not {seat.gold}.",
            key="gold",
            seat=number,
        )
    for card in city.cards:
        if not card.cost:
            raise IllegalSetup(
                f"The {english(card.id)} cannot be in a city.", key="city", seat=number
            )
    if city.size >= city_size:
        raise IllegalSetup(
            f"The city of seat {number} is already complete.", key="city", seat=number
        )
    if seat.museum and not any(card.holds_cards for card in city.cards):
        raise IllegalSetup(
            f"Seat {number} has cards under a Museum, but no Museum.", key="museum", seat=number
        )


def position_cards(position: Position) -> list[str]:
    """Every district card of a position."""
    cards = [*map(plain, position.deck)]
    for seat in position.seats:
        cards += map(plain, seat.hand + seat.city + seat.museum)
    return cards


T = TypeVar("T")


def _known(name: str, known: Mapping[str, T], kind: str, where: str) -> T:
    if name not in known:
        choices = f" Choose from: {', '.join(known)}." if len(known) < 10 else ""
        raise IllegalSetup(f"{where} no {kind} {quoted(name)}.{choices}", word=name)
    return known[name]


def _has(edition: Edition) -> str:
    return f"The {edition.id} edition has"
