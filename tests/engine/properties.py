"""What holds in every game. `python -m tests.engine.properties GAMES` checks it at length."""

import random
import sys
from collections import Counter

from msgspec.structs import replace

from citadels.engine import (
    CHARACTERS,
    DISTRICTS,
    OPEN,
    SPECTATOR,
    IllegalMove,
    Move,
    SeededChance,
    decide,
    evolve,
    fill,
    fold,
    mix,
    offers,
    parse_move,
    seen,
    view,
)
from citadels.engine.history.audit import check_chance, scores_hold
from citadels.engine.knowledge.redaction import insiders
from citadels.engine.knowledge.views import public_view, secrets
from citadels.engine.model.moves import VERBS
from tests.engine.playouts import filled, playout
from tests.engine.scenarios import stored
from tests.engine.secrecy import walk

_VALUES = {
    "verb": [*VERBS, "", "fly"],
    "seat": range(-1, 10),
    "character": [*CHARACTERS, ""],
    "district": [*DISTRICTS, "", "manor+", "nowhere"],
    "other_district": [*DISTRICTS, ""],
    "option": ["", "gold", "card", "cards", "trade"],
    "count": range(-1, 4),
    "items": [(), ("manor",), ("king", "king"), ("tavern", "thief")],
}


def check_game(number, closely=1.0):
    """Checks one game, and that share of its states closely. Returns counts of what it did."""
    rng, key = random.Random(number), mix(str(number).encode(), [])
    counts, before, cards = Counter(games=1), None, None
    for game in playout(number):
        state, event = game.state, game.events[-1]
        cards = cards or _cards(state)
        assert _cards(state) == cards, "a card appeared or vanished"
        assert min(state.tax, *(seat.gold for seat in state.seats)) >= 0
        assert state.over != bool(offers(state)), "nobody can move"
        if state.over or rng.random() < closely:
            assert check_chance(before, event, SeededChance(key, state.events - 1))
            assert scores_hold(before, event)
            assert evolve(before, stored(event)) == state
            _check_audiences(event, state)
            if not state.over:
                counts += _check_moves(state, rng)
                counts["twin moves"] += walk(state, rng.randint(0, len(state.seats)), rng, moves=6)
                counts["twins"] += 1
        before = state
    assert fold(map(stored, game.events)) == state
    assert state.completed or state.round == 100
    counts.update({"moves": len(game.events) - 1, "ended by round 100": not state.completed})
    return counts


def _cards(state):
    cards = [*state.deck, *state.table, *state.pool, *state.face_up, *state.face_down]
    for seat in state.seats:
        cards += seat.hand + seat.drawn + seat.museum + seat.characters
        cards += [card.id for card in seat.city.cards]
    return sorted(cards)


def _check_audiences(event, state):
    public, everyone = public_view(state), seen(event, SPECTATOR)
    numbers = [seat.number for seat in state.seats]
    assert insiders(event) == {seat for seat in numbers if seen(event, seat) != everyone}
    assert view(state, SPECTATOR) == public
    for seat in numbers:
        expected = (
            public
            if state.over
            else replace(public, secrets=(secrets(state, public.seats[seat - 1]),))
        )
        if seat == state.seat:
            expected = replace(expected, prompt=replace(public.prompt, offers=offers(state)))
        assert view(state, seat) == expected


def _check_moves(state, rng):
    untouched, chance = state.successor(), SeededChance(b"any", 0)
    untouched.events, board = state.events, view(state, OPEN)
    legal = [move for offer in offers(state) for move in _fillings(offer, rng)]
    assert len({offer.move for offer in offers(state)}) == len(offers(state)), "an offer repeats"
    for move in legal:
        decide(state, state.seat, move, chance)
    model = rng.choice(legal)
    assert parse_move(str(model)) == model
    attempts = [
        (state.seat % len(state.seats) + 1, model),
        (state.seat, Move(rng.choice([*VERBS]))),
    ]
    for field in rng.sample([*_VALUES], 4):
        attempts.append((state.seat, replace(model, **{field: rng.choice(_VALUES[field])})))
    attempts = [each for each in attempts if each[0] != state.seat or not _offered(each[1], state)]
    for seat, move in attempts:
        try:
            decide(state, seat, move, chance)
        except IllegalMove:
            continue
        raise AssertionError(f"seat {seat} got away with {move!r}")
    assert (state, view(state, OPEN)) == (untouched, board), "deciding changed the old state"
    return Counter({"offers accepted": len(legal), "moves refused": len(attempts)})


def _fillings(offer, rng):
    if not (blank := offer.blank):
        return [offer.move]
    assert 1 <= blank.min <= blank.max <= len(blank.candidates)
    ends = [fill(offer, rng.sample(blank.candidates, size)) for size in (blank.min, blank.max)]
    return [*ends, filled(offer, rng)]


def _offered(move, state):
    for offer in offers(state):
        if offer.move == replace(move, items=()) and (blank := offer.blank):
            enough = blank.min <= len(move.items) <= blank.max
            return enough and Counter(move.items) <= Counter(blank.candidates)
    return move in [offer.move for offer in offers(state)]


if __name__ == "__main__":
    totals = Counter()
    for number in range(int(sys.argv[1])):
        try:
            totals += check_game(number, closely=0.03)
        except Exception as failure:
            failure.add_note(f"in game {number}")
            raise
    print(", ".join(f"{count:,} {what}" for what, count in totals.items()))
