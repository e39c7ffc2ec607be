"""Which set-ups and positions are legal."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from citadels.engine.model.city import City, plain
from citadels.engine.model.edition import Edition
from citadels.engine.model.errors import IllegalSetup
from citadels.engine.model.hooks import UNIQUE, Character, District
from citadels.engine.model.origins import Position, SeatPosition, Setup
from citadels.engine.model.sentence import Sentence
from citadels.engine.rules.rounds import LAST_ROUND
from citadels.engine.setup.editions import EDITIONS

Origin = TypeVar("Origin", bound=Setup | Position)

UNIQUES_IN_DECK = 14
MAX_GOLD = 1000
MAX_CARDS = 500


def check(origin: Origin) -> Origin:
    """Returns the set-up or position with its defaults filled in, or raises `IllegalSetup`."""
    unknown = Sentence("unknown_edition", typed=origin.edition)
    edition = _known(origin.edition or "2016", EDITIONS, unknown)
    seats = len(origin.seats) if isinstance(origin, Position) else origin.seats or 4
    if not edition.min_seats <= seats <= edition.max_seats:
        least, most = edition.min_seats, edition.max_seats
        why = Sentence("bad_seat_count", edition=edition.id, least=least, most=most, seats=seats)
        raise IllegalSetup(why, key="seats")
    if origin.city_size not in (0, 7, 8):
        raise IllegalSetup(Sentence("bad_city_size", size=origin.city_size), key="city_size")
    if not 0 <= origin.crown <= seats:
        raise IllegalSetup(Sentence("bad_crown", seats=seats, crown=origin.crown), key="crown")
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
                raise IllegalSetup(Sentence("fixed_edition", edition=edition.id, field=choice))
    if setup.preset:
        _known(setup.preset, edition.presets, Sentence("unknown_preset", typed=setup.preset))
    if setup.rank_nine and setup.seats == 2:
        raise IllegalSetup(Sentence("rank_nine_with_two"))
    if setup.cast:
        cast = _by_rank(setup.cast, edition)
        _check_cast(cast, edition, setup.seats)
        if setup.rank_nine and 9 not in cast:
            raise IllegalSetup(Sentence("rank_nine_missing"))
    for card, count in Counter(setup.uniques).items():
        if _district(card, edition).type != UNIQUE:
            raise IllegalSetup(Sentence("not_unique", card=card))
        if count > 1:
            raise IllegalSetup(Sentence("unique_twice", card=card))
    if len(setup.uniques) not in (0, UNIQUES_IN_DECK):
        raise IllegalSetup(
            Sentence("bad_unique_count", needed=UNIQUES_IN_DECK, count=len(setup.uniques))
        )


def _by_rank(names: Iterable[str], edition: Edition) -> dict[int, Character]:
    cast: dict[int, Character] = {}
    for name in names:
        lacking = Sentence("edition_lacks_character", edition=edition.id, typed=name)
        character = _known(name, edition.characters, lacking)
        if cast.get(character.rank) is character:
            raise IllegalSetup(Sentence("cast_twice", card=name), word=name)
        if rival := cast.get(character.rank):
            raise IllegalSetup(
                Sentence("same_rank", first=rival.id, second=name, rank=character.rank),
                word=name,
            )
        cast[character.rank] = character
    return cast


def _check_cast(cast: dict[int, Character], edition: Edition, seats: int) -> None:
    for rank in range(1, 9):
        if rank not in cast:
            raise IllegalSetup(Sentence("rank_missing", rank=rank))
    if 9 in cast and seats == 2:
        raise IllegalSetup(Sentence("rank_nine_with_two"), word=cast[9].id)
    if 9 not in cast and needs_rank_nine(edition, seats):
        raise IllegalSetup(Sentence("rank_nine_required", seats=seats))
    for character in cast.values():
        if seats < character.min_seats:
            raise IllegalSetup(
                Sentence("needs_seats", card=character.id, seats=character.min_seats),
                word=character.id,
            )


def _position_cast(position: Position, edition: Edition) -> tuple[str, ...]:
    seats = len(position.seats)
    held = [character for seat in position.seats for character in seat.characters]
    named = _by_rank(dict.fromkeys([*position.cast, *held]), edition)
    for character, count in Counter(held).items():
        if count > 1:
            raise IllegalSetup(Sentence("held_twice", card=character), word=character)
    basic = edition.presets["first_game"].cast if edition.presets else tuple(edition.characters)
    cast = _by_rank(basic[: 9 if needs_rank_nine(edition, seats) else 8], edition) | named
    _check_cast(cast, edition, seats)
    return tuple(cast[rank].id for rank in sorted(cast))


def _check_position(position: Position, edition: Edition) -> None:
    if not 0 <= position.round <= LAST_ROUND:
        raise IllegalSetup(
            Sentence("bad_round", limit=LAST_ROUND, round=position.round), key="round"
        )
    if not 0 <= position.tax <= MAX_GOLD:
        raise IllegalSetup(Sentence("bad_tax", limit=MAX_GOLD, tax=position.tax), key="tax")
    cards = position_cards(position)
    if len(cards) > MAX_CARDS:
        raise IllegalSetup(
            Sentence("too_many_cards", limit=MAX_CARDS, count=len(cards)), key="deck"
        )
    for card, count in Counter(cards).items():
        limit = _district(card, edition).max_in_position
        if limit is not None and count > limit:
            raise IllegalSetup(Sentence("second_copy", card=card), word=card)
    for number, seat in enumerate(position.seats, 1):
        _check_seat(number, seat, City(edition, seat.city), position.city_size)
        _check_plain(seat.hand, "hand", number)
        _check_plain(seat.museum, "museum", number)
    _check_plain(position.deck, "deck", 0)


def _check_plain(cards: tuple[str, ...], key: str, seat: int) -> None:
    for card in cards:
        if card != plain(card):
            raise IllegalSetup(
                Sentence("beautified_outside_city", typed=card), key=key, seat=seat, word=card
            )


def _check_seat(number: int, seat: SeatPosition, city: City, city_size: int) -> None:
    if not 0 <= seat.gold <= MAX_GOLD:
        raise IllegalSetup(
            Sentence("bad_gold", seat=number, limit=MAX_GOLD, gold=seat.gold),
            key="gold",
            seat=number,
        )
    for card in city.cards:
        if not card.cost:
            raise IllegalSetup(Sentence("not_for_city", card=card.id), key="city", seat=number)
    if city.size >= city_size:
        raise IllegalSetup(Sentence("city_already_complete", seat=number), key="city", seat=number)
    if seat.museum and not any(card.holds_cards for card in city.cards):
        raise IllegalSetup(Sentence("no_museum", seat=number), key="museum", seat=number)


def position_cards(position: Position) -> list[str]:
    """Every district card of a position."""
    cards = [*map(plain, position.deck)]
    for seat in position.seats:
        cards += map(plain, seat.hand + seat.city + seat.museum)
    return cards


T = TypeVar("T")


def _known(name: str, known: Mapping[str, T], otherwise: Sentence) -> T:
    if name not in known:
        if len(known) < 10:
            otherwise = Sentence("choose_from", cause=otherwise, choices=tuple(known))
        raise IllegalSetup(otherwise, word=name)
    return known[name]


def _district(name: str, edition: Edition) -> District:
    lacking = Sentence("edition_lacks_district", edition=edition.id, typed=name)
    return _known(name, edition.districts, lacking)
