"""The row for each option."""

from functools import lru_cache

from citadels.bots._expert.features.codes import CHARACTER, OPTION, RANK, VERB, clipped
from citadels.bots._expert.features.holdings import fit, reach
from citadels.bots._expert.features.table import RIVALS, Viewpoint
from citadels.engine import Move, Offer
from citadels.engine.model.city import plain

_NO_CHARACTER = bytes(18 + 4 * RIVALS)
_NO_DISTRICT = bytes(57)
_NO_SEAT = bytes(39)
_NOTHING_NAMED = _NO_CHARACTER + _NO_DISTRICT + _NO_SEAT


def option_row(viewpoint: Viewpoint, offer: Offer, items: int) -> bytes:
    move = offer.move
    row = _form(move, offer.price, items, items and items - viewpoint.hand.spare)
    if not (move.character or move.district or move.seat):
        return row + _NOTHING_NAMED
    return (
        row
        + (_character(viewpoint, move.character) if move.character else _NO_CHARACTER)
        + (_district(viewpoint, move, offer.price) if move.district else _NO_DISTRICT)
        + (_seat(viewpoint, move.seat) if move.seat else _NO_SEAT)
    )


@lru_cache(4096)
def _form(move: Move, price: int, items: int, useful_items: int) -> bytes:
    numbers = clipped(price, not price, move.count, items, useful_items, -useful_items)
    return VERB[move.verb] + OPTION[move.option] + CHARACTER[move.character] + numbers


def _character(viewpoint: Viewpoint, name: str) -> bytes:
    """What the character would bring the seat, and which rivals may hold it."""
    state, own, memory = viewpoint.state, viewpoint.own, viewpoint.memory
    me, order = viewpoint.seat.number - 1, viewpoint.order
    character, rank, habits = state.cast[name], RANK[name], memory.habits
    kind = character.income_type
    mine = name in viewpoint.seat.characters
    absent = name in state.face_up or name in state.revealed or name in memory.discarded[me]
    missed, passed = name not in memory.offered[me], name in memory.passed[me]
    suspects = purse = wanted = usual = 0
    each = [0] * (4 * RIVALS)
    for place, index in enumerate(() if mine or absent else viewpoint.rivals):
        if not (missed if order[index] > order[me] else passed and len(order) > 3):
            rival = viewpoint.everyone[index]
            income, habit = min(9, rival.income.get(kind, 0)), habits.held[index][rank]
            suspects += 1
            purse += rival.gold
            wanted += income
            usual += habit
            if place < RIVALS:
                each[4 * place : 4 * place + 4] = 1, income, habit, rival.gold
    income = min(9, own.income.get(kind, 0))
    return bytes(
        (
            income,
            income > 0,
            mine,
            missed,
            passed,
            habits.held[me][rank],
            habits.named[me][rank],
            habits.hunted[me][rank],
            suspects > 0,
            suspects,
            purse // (suspects or 1),
            wanted,
            usual,
            *each,
        )
    ) + reach(viewpoint.hand, own.gold + 2 + income, character.build_limit, own.lacking)


def _district(viewpoint: Viewpoint, move: Move, price: int) -> bytes:
    state, own, seat = viewpoint.state, viewpoint.own, viewpoint.seat
    town, name = own.town, plain(move.district)
    card = town.cards[name]
    playing = state.cast.get(state.turn.character)
    given = town.cards[plain(move.other_district)] if move.other_district else None
    owner = viewpoint.everyone[move.seat - 1].town if move.seat else town
    return fit(town, name) + clipped(
        seat.hand.count(name),
        card.cost - own.gold,
        card.cost - own.gold - 2,
        own.gold - price,
        playing is not None and playing.income_type == card.type,
        0 < own.lacking <= card.size,
        name != move.district,
        owner.types.count(card.type) == 1,
        given is not None,
        given.cost if given else 0,
        given is not None and given.type == "unique",
        given is not None and town.types.count(given.type) == 1,
    )


def _seat(viewpoint: Viewpoint, number: int) -> bytes:
    if number == viewpoint.seat.number:
        return _NO_SEAT[1:] + b"\1"
    wait = (viewpoint.seat.number - number) % len(viewpoint.everyone)
    return viewpoint.rival_row(number - 1) + bytes((wait, viewpoint.rivals[0] == number - 1, 0))
