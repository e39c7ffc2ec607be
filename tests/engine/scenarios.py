"""Runs a scenario: a position, a script of moves and what must follow. See CONTRIBUTING.md."""

import tomllib

import msgspec

from citadels.engine import (
    OPEN,
    Event,
    IllegalMove,
    Position,
    UnreadableMove,
    decide,
    evolve,
    offers,
    parse_move,
    start,
    view,
)


class ScriptedChance:
    """Never shuffles. Picks the given names in turn, and then the first candidate."""

    def __init__(self, names=()):
        self.names = list(names)

    def pick(self, candidates):
        name = self.names.pop(0) if self.names else min(candidates)
        assert name in candidates, f"chance cannot pick {name} from: {' '.join(candidates)}"
        return name

    def shuffle(self, cards):
        return tuple(cards)


def load(path):
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))["scenario"]


def stored(event):
    """The event as it comes back from a store that reorders keys."""
    return msgspec.json.decode(msgspec.json.encode(event, order="sorted"), type=Event)


class Run:
    """Plays on from the state that the stored events fold into, so nothing else can carry over."""

    def __init__(self, scenario):
        keys = {key: scenario[key] for key in scenario.keys() - {"name", "script", "luck"}}
        self.script = scenario["script"].splitlines()
        self.state = None
        self.history = []
        self._keep(
            *start(msgspec.convert(keys, Position), ScriptedChance(scenario.get("luck", [])))
        )

    def to_end(self):
        for number, line in enumerate(self.script, 1):
            try:
                self._follow(line.split())
            except AssertionError as failure:
                raise AssertionError(f"line {number}: {line}\n{failure}") from None
        return self

    def _follow(self, words):
        match words:
            case []:
                pass
            case ["?", *question]:
                expected, found = self._look_up(question)
                assert found == expected, f"expected: {expected}\nfound:    {found}"
            case ["!", *move]:
                before = view(self.state, OPEN)
                outcome = self._try(move)
                assert isinstance(outcome, Exception), "expected: a refusal\nfound:    accepted"
                assert view(self.state, OPEN) == before, "the refused move changed the game"
            case move:
                outcome = self._try(move)
                assert isinstance(outcome, tuple), f"expected: accepted\nfound:    {outcome}"
                self._keep(*outcome)

    def _try(self, words):
        move, _, luck = " ".join(words[1:]).partition("~")
        try:
            return decide(self.state, int(words[0]), parse_move(move), ScriptedChance(luck.split()))
        except (IllegalMove, UnreadableMove) as refusal:
            return refusal

    def _keep(self, event, state):
        self.state = evolve(self.state, stored(event))
        assert self.state == state, "the stored event folds into another state"
        self.history.append((event, self.state))

    def _look_up(self, question):
        board = view(self.state, OPEN)
        match question:
            case ["deck", *cards]:
                return cards, list(board.deck)
            case ["crown" | "tax" | "round" as field, number]:
                return int(number), getattr(board, field)
            case ["turn", seat]:
                return int(seat), self.state.seat
            case ["winners", *seats]:
                return sorted(map(int, seats)), board.result and list(board.result.winners)
            case ["offers", seat, *words]:
                expected = sorted(offer.strip() for offer in " ".join(words).split(","))
                found = sorted(map(str, offers(self.state)))
                return (int(seat), expected), (self.state.seat, found)
            case [seat, "gold", gold]:
                return int(gold), board.seats[int(seat) - 1].gold
            case [seat, "score", points]:
                return int(points), board.result and board.result.scores[int(seat) - 1].total
            case [seat, "hand" | "characters" as field, *cards]:
                return sorted(cards), sorted(getattr(board.secrets[int(seat) - 1], field))
            case [seat, "city", *districts]:
                city = board.seats[int(seat) - 1].city
                return sorted(districts), sorted(each.id + "+" * each.beautified for each in city)
        raise AssertionError("not a question that a script can ask")
