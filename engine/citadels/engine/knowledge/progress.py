"""How far a turn has come, and what is left to do. All of it is public, but no view lists it."""

from collections.abc import Sequence

from msgspec import Struct

from citadels.engine.cards.characters.rank1 import Bewitch, TakeOver, Warrant, Witch
from citadels.engine.cards.characters.rank2 import Reveal, Threat
from citadels.engine.cards.characters.rank3 import Give, Take
from citadels.engine.cards.characters.rank4 import PassCrown
from citadels.engine.cards.characters.rank7 import Scholar, Shuffle
from citadels.engine.cards.districts.actions import SwapCharacters
from citadels.engine.cards.districts.defences import Recover
from citadels.engine.model.board import Prompt, SeenFact, View
from citadels.engine.model.state import NO_TURN, State, Step, Turn
from citadels.engine.rules.gathering import Gather, KeepCards
from citadels.engine.rules.rounds import CallCharacters, ChooseAside, EndRound, Pick
from citadels.engine.rules.turn import EndTurn, OpenTurn, TakeTurn
from citadels.engine.setup.editions import EDITIONS


class Progress(Struct):
    """What the facts of this turn have told."""

    used: tuple[str, ...] = ()
    paid_builds: int = 0
    spent: int = 0
    last_paid: int = 0
    studying: bool = False
    kept: int = 0
    others: tuple[int, ...] = ()
    """The seat whose hand the Wizard is looking at, or those to which the Seer owes a card."""

    @classmethod
    def guessed(cls, view: View) -> "Progress":
        """For a viewer that has not followed the turn."""
        assert view.prompt
        prompt, progress = view.prompt, cls()
        drawn = view.secrets[0].drawn if prompt.offers else ()
        others = view.seats[prompt.seat :] + view.seats[: prompt.seat - 1]
        if prompt.kind == "take":
            size = len(drawn) or max(seat.hand_size for seat in others)
            progress.others = tuple(seat.seat for seat in others if seat.hand_size == size)[:1]
        elif prompt.kind == "give":
            progress.others = (prompt.offers[0].move.seat if prompt.offers else others[0].seat,)
        elif prompt.kind == "keep" and view.turn:
            progress.studying = len(drawn) > 3 or not view.turn.gathered
        if view.turn and (progress.others or progress.studying):
            progress.used = (view.turn.character,)
        return progress

    def after(self, before: View, facts: Sequence[SeenFact]) -> "Progress":
        """Follows the event that answered the prompt of that view."""
        if any(fact.kind in ("revealed", "took_over", "round") for fact in facts):
            return Progress()
        if not (before.prompt and before.turn) or facts[0].kind == "shuffled":
            return self
        first, kind = facts[0], before.prompt.kind
        if kind in ("turn", "gather"):
            district = EDITIONS[before.edition].districts.get(first.cause)
            if first.cause == before.turn.character or (district and district.verbs):
                self.used += (first.cause,)
            self.studying, self.kept = first.cause == Scholar.id, 0
            hands = [fact.source for fact in facts if fact.source and fact.source.zone == "hand"]
            self.others = tuple([hand.seat for hand in hands])
        elif kind == "give":
            self.others = self.others[1:]
        elif kind == "keep":
            self.kept += 1
        elif kind == "warrant" and first.kind == "turned":
            self.spent -= self.last_paid
        builds = any(fact.kind in ("built", "building") for fact in facts)
        if kind in ("turn", "take") and builds and all(f.cause != "sacrifice" for f in facts):
            self.last_paid = sum([f.count for f in facts if (f.kind, f.cause) == ("gold", "build")])
            self.paid_builds += 1
            self.spent += self.last_paid
        return self

    def turn(self, view: View) -> Turn:
        shown = view.turn
        if not shown:
            return NO_TURN
        public = shown.character, shown.seat, shown.builds_left, shown.gathered, shown.income_taken
        return Turn(*public, self.used, self.paid_builds, self.spent)

    def steps(self, state: State, prompt: Prompt, picks: int) -> tuple[Step, ...]:
        """The steps that wait at that prompt, after `picks` picks. The next one is last."""
        seat = prompt.seat
        match prompt.kind:
            case "pick":
                return (Pick(seat, picks + 1),)
            case "set_aside":
                return Pick(seat % len(state.seats) + 1, picks + 1), ChooseAside(seat)
            case "theater":
                return CallCharacters(1), SwapCharacters(seat)
            case "crown":
                return EndRound(), PassCrown(seat)
        return CallCharacters(state.cast[state.turn.character].rank + 1), *self._of_turn(
            state, prompt
        )

    def _of_turn(self, state: State, prompt: Prompt) -> tuple[Step, ...]:
        seat, act = prompt.seat, TakeTurn(state.turn.seat)
        match prompt.kind:
            case "turn":
                return (act,)
            case "gather":
                return *_after_gathering(state), Gather(seat)
            case "keep" if self.studying:
                return act, Shuffle(Scholar.id), KeepCards(seat, Scholar.id)
            case "keep":
                allowed = max([1, *[card.kept_cards for card in state.at(seat).city.effects]])
                return *_after_gathering(state), KeepCards(seat, "gather", int(allowed) - self.kept)
            case "bewitch" | "threat":
                return _after_gathering(state)
            case "reveal":
                return OpenTurn(), Reveal(seat)
            case "warrant":
                return act, Warrant(seat, self.last_paid)
            case "take":
                return act, Take(seat, self.others[0])
            case "give":
                return act, *[Give(seat, other) for other in reversed(self.others)]
            case "graveyard":
                return EndTurn(), Recover(seat)
        raise ValueError(f'There is no prompt of the kind "{prompt.kind}".')


def _after_gathering(state: State) -> tuple[Step, ...]:
    turn = state.turn
    if turn.character == Witch.id:
        return (Bewitch(turn.seat),)
    for mark in state.marks_on(turn.character):
        if mark.mark == "bewitched":
            return OpenTurn(), TakeOver(mark.seat)
        if mark.mark == "threatened" and mark.seat != turn.seat:
            return OpenTurn(), Threat(turn.seat, mark.seat)
    return (OpenTurn(),) if state.edition.gathers_first else (TakeTurn(turn.seat),)
