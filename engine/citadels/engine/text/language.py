"""One language's names, rules text, sentences and labels."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from citadels.engine.model.board import SeenFact, Terms, View
from citadels.engine.model.moves import Move, Offer, offer_of
from citadels.engine.model.sentence import Sentence
from citadels.engine.text import phrases, texts
from citadels.engine.text.grammar import Grammar
from citadels.engine.text.words import SentenceGrammar

_CACHED_SENTENCES = 16384


class Language:
    """Says things in one language. `names` are the players' names, seat 1's first."""

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self._sentence = lru_cache(_CACHED_SENTENCES)(self._compose)

    def __repr__(self) -> str:
        return f"Language({self.tag!r})"

    @cached_property
    def _texts(self) -> texts.Texts:
        return texts.complete(texts.read(self.tag))

    @property
    def own_name(self) -> str:
        """What the language calls itself."""
        return self._texts.own_name

    def name(self, term: str) -> str:
        """The name of a card, district type, edition, preset, bot or score cause; else its id."""
        card = self._texts.cards.get(term)
        return card.name if card else self._texts.names.get(term, term)

    def rules(self, card: str, edition: str = "2016") -> str:
        """What a card does in an edition. It is empty for a basic district."""
        text = self._texts.cards[card]
        return text.rules_in.get(edition, text.rules)

    def seat(self, number: int) -> str:
        """What to call a seat that has no name."""
        return self._texts.seat.format(number=number)

    def action(self, key: str, name: str = "") -> str:
        """The sentence for one of the table's own events, such as "seated"."""
        return self._texts.actions[key].format(name=name)

    def fact(self, fact: SeenFact, names: Sequence[str]) -> str:
        """A line of the game's log, in the third person."""
        return self._sentence(fact).format(*names)

    def prompt(self, view: View, names: Sequence[str], own: bool) -> str:
        """The view's question, put to its player if `own`, or else who is being waited for."""
        if view.prompt is None:
            return ""
        return self._sentence(phrases.question(view.prompt, view, own)).format(*names)

    def offer(
        self, offer: Offer, view: View, names: Sequence[str], terms: Terms | None = None
    ) -> str:
        """Words for the button of one of the view's offers. Give its `terms` if you have them."""
        return self._sentence(phrases.choice(offer, view, terms)).format(*names)

    def move(self, move: Move, view: View, names: Sequence[str]) -> str:
        """Words for an answer to the view's prompt: its offer's, and what fills its blank."""
        offer = offer_of(move, view.prompt.offers if view.prompt else ())
        label = self.offer(offer, view, names) if offer else str(move)
        if not (offer and move.items):
            return label
        return f"{label} ({Grammar(self._texts).format_field(phrases.Cards(move.items, 0), '')})"

    def refusal(self, sentence: Sentence) -> str:
        """Why something is refused, given the `sentence` of its exception."""
        return SentenceGrammar(self.tag, self._texts).word(sentence)

    def _compose(self, subject: SeenFact | phrases.QuestionSubject | phrases.Choice) -> str:
        say = Grammar(self._texts).say
        match subject:
            case SeenFact():
                return say(self._texts.facts, phrases.of_fact(subject))
            case phrases.QuestionSubject():
                return say(self._texts.prompts, phrases.of_question(subject))
            case phrases.Choice():
                return say(self._texts.offers, phrases.of_choice(subject))
