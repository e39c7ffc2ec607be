"""Secrecy, tested with twins: two games that differ only in what one viewer cannot know.

What a viewer knows is written here from "Secrets" in docs/rules.md, and uses none of the
engine's views or redaction.
"""

import msgspec
from msgspec.structs import replace

from citadels.engine import IllegalMove, Move, SeededChance, decide, fill, offers, seen, view
from citadels.engine.model import facts
from tests.engine.playouts import filled


def change_cards(state, viewer, rng):
    """Deals the deck, and other seats' hands, drawn cards and Museum cards, again."""
    others = [s for s in state.seats if s.number != viewer]
    piles = [(seat, pile) for seat in others for pile in ("drawn", "museum")]
    piles += [(seat, "hand") for seat in others if seat.number != _looked_at(state, viewer)]
    _deal_again([(state, "deck"), *piles], rng)
    for seat in others:
        seat.hand = tuple(sorted(seat.hand))


def change_deck(state, viewer, rng):
    _deal_again([(state, "deck")], rng)


def change_characters(state, viewer, rng):
    """Deals again the characters that the viewer has not seen, and that may still turn up."""
    known = {*state.revealed, *_in_front_of(state, viewer)}
    killed = [name for mark in state.marks if mark.mark == "killed" for name in mark.characters]
    called = state.cast[state.turn.character].rank if state.turn.character else 0
    if state.revealed and not called:
        return  # the calls are over, and whatever could be held has shown itself
    known |= {name for name, c in state.cast.items() if c.rank <= called and name not in killed}
    piles = [(state, "pool"), (state, "face_down")]
    piles += [(seat, "characters") for seat in state.seats if seat.number != viewer]
    _deal_again(piles, rng, known)
    for owner, pile in piles:
        setattr(owner, pile, state.by_rank(getattr(owner, pile)))


def change_markers(state, viewer, rng):
    """Moves the real warrant or threat of another seat, as far as turned markers allow."""

    def moved(mark):
        faces = {each.character: each.face for each in state.turned if each.mark == mark.mark}
        if not mark.real or mark.seat == viewer or "real" in faces.values():
            return mark
        return replace(mark, real=rng.choice([c for c in mark.characters if c not in faces]))

    state.marks = tuple(map(moved, state.marks))


CHANGES = (change_cards, change_deck, change_characters, change_markers)


def twin(state, viewer, rng, changes=CHANGES):
    """A state of a running game that the viewer, a seat or `SPECTATOR`, cannot tell from this."""
    other = state.successor()
    other.events = state.events
    for change in changes:
        change(other, viewer, rng)
    return other


def engine_output(event, state, viewer):
    """What the engine gives a viewer. `event` is None for the state that a walk starts from."""
    return msgspec.json.encode([event and seen(event, viewer), view(state, viewer)])


def walk(state, viewer, rng, sent=engine_output, moves=12):
    """Plays a game and a twin side by side until play tells them apart.

    Fails if `sent`, or a refusal, differs before that. Returns how many moves it compared.
    """
    other = twin(state, viewer, rng, rng.sample(CHANGES, rng.choice([1, 1, 2, 4])))
    assert sent(None, state, viewer) == sent(None, other, viewer), "the view leaks"
    for compared in range(moves):
        mover = state.seat
        move = filled(rng.choice(offers(state)), rng)
        for attempt in _probes(move, state, rng):
            assert _reply(state, viewer, attempt) == _reply(other, viewer, attempt), "a reply leaks"
        match = move if mover == viewer else lookalike(move, other, rng)
        if match is None:
            return compared
        event, after = decide(state, mover, move, SeededChance(b"twin", compared))
        twin_event, twin_after = decide(other, mover, match, SeededChance(b"twin", compared))
        if after.over or twin_after.over:
            return compared
        if _known(state, event, after, viewer) != _known(other, twin_event, twin_after, viewer):
            return compared
        assert sent(event, after, viewer) == sent(twin_event, twin_after, viewer), f"{move} leaks"
        state, other = after, twin_after
    return moves


def _deal_again(piles, rng, fixed=()):
    cards = [card for owner, pile in piles for card in getattr(owner, pile) if card not in fixed]
    rng.shuffle(cards)
    for owner, pile in piles:
        setattr(owner, pile, tuple(c if c in fixed else cards.pop() for c in getattr(owner, pile)))


def _looked_at(state, viewer):
    """The seat whose hand the viewer has before it as the Wizard."""
    return state.question.other if (state.seat, state.question.kind) == (viewer, "take") else None


def _in_front_of(state, viewer):
    """The characters that the draft is showing the viewer."""
    if state.seat != viewer or state.question.kind not in ("pick", "set_aside"):
        return set()
    return {*state.pool, *(state.face_down if len(state.pool) == 1 else ())}


def _probes(move, state, rng):
    """The move, and others that fish for a secret: about another card, character or seat."""
    cards = [*state.deck[:3], *(card for seat in state.seats for card in seat.hand)]
    names = {
        "seat": rng.randint(1, len(state.seats)),
        "character": rng.choice([*state.cast]),
        "district": rng.choice(cards or ["manor"]),
    }
    yield move
    yield Move("build", district=names["district"])
    yield from (replace(move, **{f: name}) for f, name in names.items() if getattr(move, f))


def _reply(state, viewer, move):
    try:
        decide(state, viewer, move, SeededChance(b"twin", 0))
    except IllegalMove as refusal:
        return refusal.reason, str(refusal)
    return "accepted"


def _outward(move):
    """What the whole table sees of a move."""
    marks = move.verb in ("kill", "bewitch", "rob", "warrant", "threaten")
    hidden = move.verb in ("keep", "take", "give", "laboratory", "museum")
    return replace(
        move,
        character="",
        district="" if hidden else move.district,
        items=tuple(sorted((move.character, *move.items))) if marks else ("?",) * len(move.items),
    )


def lookalike(move, state, rng):
    """A legal move in that state that looks the same to the table, if there is one."""
    candidates = []
    for offer in offers(state):
        blank = offer.blank
        if offer.move.verb != move.verb:
            continue
        if not blank:
            candidates.append(offer.move)
        elif offer.move.character:
            decoys = {move.character, *move.items} - {offer.move.character}
            if len(decoys) == blank.min:
                candidates.append(fill(offer, rng.sample(sorted(decoys), len(decoys))))
        elif blank.min <= len(move.items) <= blank.max:
            candidates.append(fill(offer, rng.sample(blank.candidates, len(move.items))))
    alike = [each for each in candidates if _outward(each) == _outward(move)]
    return rng.choice(alike) if alike else None


def _known(before, event, after, viewer):
    """All that the rules tell the viewer by a move, beyond how the move looks.

    Gold, cities, card counts and whom the game asks are left out. They are public, so they must
    follow from what is here.
    """
    holders = after.holders()
    known = [
        after.round,
        after.face_up,
        [(character, holders[character].number) for character in after.revealed],
        after.turned,
        _in_front_of(after, viewer),
    ]
    for mark in before.marks:
        name = mark.characters[0]
        shown = before.cast[name].rank == 4 or before.edition.id == "classic"
        if mark.mark == "killed" and shown and after.round > before.round:
            known.append([name in seat.characters for seat in before.seats])
    move = event.move
    if move.verb == "spy":
        hand, cards = before.at(move.seat).hand, before.edition.districts
        known.append(sum(cards[card].type == move.option for card in hand))
    if move.verb in ("spy", "look") and event.seat == viewer:
        known.append(before.at(move.seat).hand)
    if move.verb == "swap_characters" and viewer in (event.seat, move.seat):
        known.append(after.at(viewer).characters)
    own = {f"{pile} {viewer}" for pile in ("hand", "drawn", "museum")}
    for fact in event.facts:
        if isinstance(fact, facts.CardsMoved) and own & {fact.source, fact.target}:
            known.append(fact.cards)
    return known
