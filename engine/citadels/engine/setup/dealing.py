"""The start of a game: a set-up becomes a position, and a position a state."""

from functools import lru_cache
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from citadels.engine.model.chance import Chance
from citadels.engine.model.city import City
from citadels.engine.model.edition import Edition
from citadels.engine.model.facts import Crowned, Fact, Picked, RoundBegan
from citadels.engine.model.hooks import UNIQUE
from citadels.engine.model.origins import Position, SeatPosition, Setup
from citadels.engine.model.play import Play
from citadels.engine.model.state import Seat, State
from citadels.engine.rules.rounds import CallCharacters, begin_draft
from citadels.engine.setup.editions import EDITIONS
from citadels.engine.setup.legality import UNIQUES_IN_DECK, check, needs_rank_nine, position_cards


class Began(Fact, frozen=True, tag="began"):
    """The first fact of every game. For a set-up, its position is the table before the deal."""

    position: Position
    cause: str
    cast_from: tuple[str, ...] = ()
    uniques_from: tuple[str, ...] = ()
    """What chance chose from, if it did: a later version may have more cards."""

    def apply(self, state: State) -> None:
        raise ValueError("the game has already begun")

    def lay_out(self) -> State:
        position = self.position
        edition = EDITIONS[position.edition]
        uniques = {c for c in position_cards(position) if edition.districts[c].type == UNIQUE}
        seats = [
            Seat(number, each.gold, tuple(sorted(each.hand)), City(edition, each.city), each.museum)
            for number, each in enumerate(position.seats, 1)
        ]
        return State(
            edition=edition,
            cast={character: edition.characters[character] for character in position.cast},
            uniques=tuple(sorted(uniques)),
            city_size=position.city_size,
            seats=seats,
            deck=position.deck,
            crown=position.crown,
            tax=position.tax,
            events=1,
        )


class Preview(Struct, frozen=True):
    """The cards that a set-up plays. Those that chance chooses at the start are left empty."""

    cast: tuple[str, ...]
    uniques: tuple[str, ...]
    city_size: int
    rank_nine_optional: bool


def preview(setup: Setup) -> Preview:
    """What a set-up plays at its number of seats. It raises `IllegalSetup` as `check` does."""
    setup = check(setup)
    edition = EDITIONS[setup.edition]
    cast = _cast(setup, edition, _ranks(setup, edition))
    uniques = tuple(c for c in _deck(setup, edition) if edition.districts[c].type == UNIQUE)
    return Preview(
        cast=() if setup.random and not setup.cast else cast,
        uniques=() if setup.random and not setup.uniques else tuple(dict.fromkeys(uniques)),
        city_size=setup.city_size,
        rank_nine_optional=bool(edition.presets)
        and setup.seats > 2
        and not needs_rank_nine(edition, setup.seats),
    )


def begin(origin: Setup | Position, chance: Chance) -> Play:
    origin = check(origin)
    return _deal(origin, chance) if isinstance(origin, Setup) else _resume(origin, chance)


def random_cast(edition: Edition, candidates: tuple[str, ...], chance: Chance) -> tuple[str, ...]:
    ranks = groupby(candidates, key=lambda name: edition.characters[name].rank)
    return tuple(chance.pick(sorted(names)) for _, names in ranks)


def random_uniques(candidates: tuple[str, ...], chance: Chance) -> tuple[str, ...]:
    return tuple(sorted(chance.shuffle(candidates)[:UNIQUES_IN_DECK]))


def _deal(setup: Setup, chance: Chance) -> Play:
    edition = EDITIONS[setup.edition]
    ranks = _ranks(setup, edition)
    cast_from: tuple[str, ...] = ()
    uniques_from: tuple[str, ...] = ()
    if setup.random and not setup.cast:
        cards = edition.characters.values()
        cast_from = tuple(c.id for c in cards if c.rank <= ranks and c.min_seats <= setup.seats)
        setup = replace(setup, cast=random_cast(edition, cast_from, chance))
    if setup.random and not setup.uniques:
        uniques_from = tuple(sorted(c.id for c in edition.districts.values() if c.type == UNIQUE))
        setup = replace(setup, uniques=random_uniques(uniques_from, chance))
    position = Position(
        edition=edition.id,
        cast=_cast(setup, edition, ranks),
        seats=(SeatPosition(),) * setup.seats,
        deck=_deck(setup, edition),
        city_size=setup.city_size,
    )
    play = _lay_out(Began(position, "setup", cast_from, uniques_from), chance)
    play.shuffle("setup")
    for seat in play.state.seats:
        play.draw(seat, 4, "setup")
        play.gain(seat, 2, "setup")
    crown = setup.crown or chance.pick(range(1, setup.seats + 1))
    play.record(Crowned(crown, "setup", random=not setup.crown))
    play.record(RoundBegan(1))
    begin_draft(play)
    return play


def _resume(position: Position, chance: Chance) -> Play:
    unpicked = tuple(replace(seat, characters=()) for seat in position.seats)
    play = _lay_out(Began(replace(position, seats=unpicked), "position"), chance)
    play.record(RoundBegan(position.round))
    for number, seat in enumerate(position.seats, 1):
        for character in seat.characters:
            play.record(Picked(number, character))
    if unpicked == position.seats:
        begin_draft(play)
    else:
        play.then(CallCharacters(1))
    return play


def _lay_out(began: Began, chance: Chance) -> Play:
    play = Play(began.lay_out(), chance)
    play.facts.append(began)
    return play


def _ranks(setup: Setup, edition: Edition) -> int:
    return 9 if setup.rank_nine or needs_rank_nine(edition, setup.seats) else 8


def _cast(setup: Setup, edition: Edition, ranks: int) -> tuple[str, ...]:
    characters = edition.characters
    if setup.cast or not edition.presets:
        return tuple(sorted(setup.cast or characters, key=lambda name: characters[name].rank))
    basic = edition.presets["first_game"].cast
    wanted = edition.presets[setup.preset].cast if setup.preset else basic
    return tuple(
        name if setup.seats >= characters[name].min_seats else stand_in
        for name, stand_in in zip(wanted[:ranks], basic, strict=False)
    )


def _deck(setup: Setup, edition: Edition) -> tuple[str, ...]:
    """Sorted, which is the order that the first shuffle starts from."""
    if setup.uniques or not edition.presets:
        uniques = setup.uniques or tuple(edition.districts)
    else:
        uniques = edition.presets[setup.preset or "first_game"].uniques
    return _deck_with(edition, tuple(uniques))


@lru_cache(256)
def _deck_with(edition: Edition, uniques: tuple[str, ...]) -> tuple[str, ...]:
    cards = [c for c in edition.districts.values() if c.type != UNIQUE or c.id in uniques]
    return tuple(sorted(card.id for card in cards for _ in range(card.copies)))
