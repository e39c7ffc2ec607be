"""One viewer's memory of a game, and whole games that fit it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from msgspec.structs import replace

from citadels.engine.game import Game
from citadels.engine.history.decider import offers
from citadels.engine.history.events import Event, evolve
from citadels.engine.knowledge.draft import Course, Draft, DraftFacts
from citadels.engine.knowledge.piles import DECK, Piles
from citadels.engine.knowledge.progress import Progress
from citadels.engine.knowledge.public import markers, public_state
from citadels.engine.knowledge.redaction import seen
from citadels.engine.knowledge.views import view
from citadels.engine.model.board import SPECTATOR, Place, SeenFact, View
from citadels.engine.model.state import State, next_question


class Knowledge:
    """What a seat or a spectator knows of a game, from their views and seen facts alone.

    It can be pickled. If it starts late or misses events, it goes on with what the view shows.
    """

    def __init__(self) -> None:
        self.view: View | None = None
        """The last one observed."""
        self.rounds = 0
        """How many rounds it has seen end."""
        self.played: list[tuple[int, str]] = []
        """The seat and character of each reveal in those rounds."""
        self.marked: list[tuple[int, str]] = []
        """The seat that laid each marker in those rounds, and the character that it lay on."""
        self._this_round: list[SeenFact] = []
        self._follows_round = self._follows_turn = False
        self._draft, self._progress = Draft(), Progress()
        self._piles = Piles(View(), 0)
        self._worked_out: tuple[State, list[Course]] | None = None

    @classmethod
    def of(cls, events: Iterable[Event], viewer: int = SPECTATOR) -> Knowledge:
        """What a seat or `SPECTATOR` knows after a game's events, from its first."""
        knowledge, state = cls(), None
        for event in events:
            state = evolve(state, event)
            knowledge.observe(view(state, viewer), seen(event, viewer))
        return knowledge

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_worked_out": None}

    def observe(self, view: View, facts: Sequence[SeenFact] = ()) -> None:
        """Takes in one event: the viewer's view after it, and the facts that they saw."""
        if view.prompt and len(view.secrets) > 1:
            raise ValueError("Knowledge takes the views of one seat or a spectator, not open ones.")
        before = self.view
        if not facts and view == before:
            return
        self.view, self._worked_out = view, None
        if not view.prompt:
            return
        for fact in facts:
            self._note(fact)
        self._draft.look(view)
        if before and facts:
            self._progress = self._progress.after(before, facts)
        began = any(fact.kind == "began" for fact in facts)
        rounds = before and before.round + sum([fact.kind == "round" for fact in facts])
        if began or not (facts and rounds == view.round and self._piles.fits(view)):
            self._follows_round = self._follows_turn = began
            self._look_afresh(view)
        elif view.prompt.kind in ("take", "give") and not self._progress.others:
            self._progress = Progress.guessed(view)
        self._piles.settle()
        if not self._follows_round:
            self._draft = Draft.guessed(view)

    def sample(self, random: Random, draft: DraftFacts | None = None) -> Game:
        """A game that the viewer could not tell from the real one. It has no past events.

        `draft` is one of `sample_draft`, for a caller that finds some more likely than others.
        """
        view, (public, _) = self._present(), self._work_out()
        assert view.prompt
        state = public.successor()
        for fact in draft or self.sample_draft(random):
            fact.apply(state)
        state.marks, state.turned = markers(view, random)
        cards = self._piles.deal(view, random)
        state.deck = cards[DECK]
        for seat in state.seats:
            seat.hand = tuple(sorted(cards[Place("hand", seat.number)]))
            seat.drawn = cards[Place("drawn", seat.number)]
            seat.museum = cards[Place("museum", seat.number)]
        state.turn = self._progress.turn(view)
        picks = sum([removal.picked for removal in self._draft.removals])
        state.steps = self._progress.steps(state, view.prompt, picks)
        state.question = next_question(state.steps)
        if view.prompt.offers and offers(state) != view.prompt.offers:
            if self._follows_turn:  # the offers differ, so facts were missed
                self._follows_turn = False
                self._look_afresh(view)
                return self.sample(random, draft)
            _use_what_is_not_on_offer(state, view)
        return Game(random.randbytes(32), [], state)

    def sample_draft(self, random: Random) -> DraftFacts:
        """One way in which this round's draft may have gone so far."""
        return random.choice(self._work_out()[1]).sample(random)

    def _present(self) -> View:
        if self.view is None or self.view.prompt is None:
            raise ValueError("The game is over." if self.view else "No view has been observed yet.")
        return self.view

    def _work_out(self) -> tuple[State, list[Course]]:
        if self._worked_out is None:
            view = self._present()
            built: dict[int, tuple[str, ...]] = {}
            for fact in self._this_round:
                if fact.kind == "built":
                    built[fact.seat] = built.get(fact.seat, ()) + fact.cards
            courses = self._draft.courses(view)
            if not courses:  # facts of the draft were missed
                self._draft, self._follows_round = Draft.guessed(view), False
                courses = self._draft.courses(view)
            self._worked_out = public_state(view, built), courses
        return self._worked_out

    def _note(self, fact: SeenFact) -> None:
        self._piles.note(fact)
        self._draft.note(fact)
        if fact.kind in ("revealed", "marked", "built"):
            self._this_round.append(fact)
        if fact.kind in ("revealed", "round"):
            self._follows_turn = True
        if fact.kind == "round":
            past = self._this_round
            self.rounds += bool(past)
            self.played += [(f.seat, f.cards[0]) for f in past if f.kind == "revealed"]
            self.marked += [(f.seat, name) for f in past if f.kind == "marked" for name in f.cards]
            self._this_round, self._draft, self._follows_round = [], Draft(), True

    def _look_afresh(self, view: View) -> None:
        """Drops what missed facts may have made untrue."""
        assert view.prompt
        drawn = view.secrets[0].drawn if view.prompt.offers else ()
        self._this_round, self._progress = [], Progress.guessed(view)
        self._piles = Piles(view, len(drawn) or 2)
        if view.prompt.kind == "take" and drawn:
            hand = Place("hand", self._progress.others[0])
            self._piles.note(SeenFact("looked", source=hand, cards=drawn))


def _use_what_is_not_on_offer(state: State, view: View) -> None:
    """Counts a card as used if it would offer a move that the view does not."""
    assert view.prompt
    if view.prompt.kind != "turn":
        return
    extra = {offer.move.verb for offer in offers(state) if offer not in view.prompt.offers}
    character = state.cast[state.turn.character]
    used = [character.id] if "build" in extra else []
    for card in (character, *state.at(state.turn.seat).city.effects):
        if extra.intersection(card.verbs):
            used += [card.id] * int(card.uses)
    state.turn = replace(state.turn, used=state.turn.used + tuple(used))
    state.cached_offers = None
