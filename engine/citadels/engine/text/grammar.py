"""Turns a phrase into a sentence, with its plurals, articles and lists, but no player's name."""

from collections import Counter
from string import Formatter

from citadels.engine.text.phrases import Cards, Phrase, SeatName
from citadels.engine.text.texts import CardText, Sentences, Texts


class Grammar(Formatter):
    """Fills one language's templates."""

    def __init__(self, texts: Texts) -> None:
        self._texts = texts

    def say(self, sentences: Sentences, phrase: Phrase) -> str:
        """The first sentence that fits, with `{0}` for seat 1's name, `{1}` for seat 2's..."""
        templates = sentences.get(phrase.subject)
        if templates is None:  # a missing sentence must not stop a game
            return ""
        sentence = self.vformat(templates[phrase.first_fit(templates)], (), phrase.values)
        return sentence[:1].upper() + sentence[1:]

    def format_field(self, value: SeatName | Cards | int | str, format_spec: str) -> str:
        match value:
            case SeatName(number):
                return f"{{{number - 1}}}" if number else ""
            case Cards((), unseen):
                return self._texts.lists["unseen"].format(cards=self._count(unseen, "cards"))
            case Cards(ids):
                return self._list(ids, format_spec)
            case int():
                return self._count(value, format_spec) if format_spec else str(value)
            case str() if format_spec == "districts":
                return self._texts.types[value]
        return self._card(str(value), format_spec)

    def _count(self, count: int, noun: str) -> str:
        return self._texts.counts[noun][min(count, 2)].format(count=count)

    def _list(self, ids: tuple[str, ...], form: str) -> str:
        lists = self._texts.lists
        *others, last = (
            lists["repeated"].format(card=self._card(card, form), count=count)
            if count > 1
            else self._card(card, form)
            for card, count in Counter(ids).items()
        )
        return lists["comma"].join(others) + lists["and"] + last if others else last

    def _card(self, card: str, form: str) -> str:
        plain = card.removesuffix("+")
        text = self._texts.cards.get(plain) or CardText(plain)
        forms = self._texts.articles[text.article]
        name = text.name if card == plain else forms["beautified"].format(name=text.name)
        if form == "a" and text.rules:  # a character or a unique district: there is only one
            form = "the"
        return forms.get(form, "{name}").format(name=name)
