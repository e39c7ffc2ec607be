"""A prompt as a numbered list, and the typed lines that answer it."""

import time
from collections.abc import Iterable, Iterator
from datetime import timedelta

from rich.table import Column, Table
from rich.text import Text

from citadels.cli.terminal.cards import CardCatalog
from citadels.cli.terminal.plain import plain
from citadels.cli.terminal.screen import draw, say
from citadels.v1.board_pb2 import Move, Offer, Prompt


class Menu:
    """One prompt. An offer with a blank takes further lines, until enough has been chosen."""

    def __init__(self, prompt: Prompt, cards: CardCatalog, words: dict[str, str]) -> None:
        self._words = words
        self._prompt = prompt
        self._cards = cards
        self._offer: Offer | None = None
        self._chosen: list[str] = []
        self._candidates: list[str] = []

    def show(self) -> None:
        if self._offer is not None:
            blank = self._offer.blank
            fewest, most = blank.min - len(self._chosen), blank.max - len(self._chosen)
            sentence = self._words["fill_exactly" if fewest == most else "fill_between"]
            say(sentence.format(label=self._offer.label, least=fewest, most=most), "bold")
            _list((self._cards.name(card), "") for card in self._candidates)
            return
        question = self._prompt.text
        if self._prompt.HasField("deadline"):
            question += f"  [{self._words['time_left'].format(time=_time_left(self._prompt))}]"
        say(question, "bold")
        _list((Text(plain(offer.label)), self._hint(offer)) for offer in self._prompt.offers)
        if self._prompt.take_back_revision:
            say(f"  {self._words['may_undo']}", "dim")

    def read(self, line: str) -> Move | str | None:
        """The move or the notation that the line completes, or None if more is needed."""
        words = line.replace(",", " ").split()
        if not words:
            self._offer = None
        elif not all(word.isdecimal() and len(word) < 5 for word in words):
            if self._offer is None:
                return line
            start, self._offer = self._offer.notation.removesuffix("*"), None
            return " ".join([start, *self._chosen, line])
        elif self._offer is None:
            return self._pick([int(word) for word in words])
        else:
            return self._fill(self._offer, [int(word) for word in words])
        self.show()
        return None

    def following(self, typed: list[str]) -> Iterator[str]:
        """The words that can follow these in an answer."""
        if self._offer is not None:
            yield from self._candidates
            return
        for offer in self._prompt.offers:
            fixed = offer.notation.removesuffix("*").split()
            if fixed[: len(typed)] == typed[: len(fixed)]:
                yield from fixed[len(typed) :][:1] or offer.blank.candidates

    def _hint(self, offer: Offer) -> str:
        """A card's rules where one is being chosen, and otherwise the words to type."""
        move = offer.move
        if self._prompt.kind in ("pick", "keep"):
            return self._cards.text(move.character or move.district) or offer.notation
        return offer.notation

    def _pick(self, numbers: list[int]) -> Move | None:
        offers = self._prompt.offers
        if len(numbers) > 1 or not 1 <= numbers[0] <= len(offers):
            say(self._words["one_number"].format(last=len(offers)), "red")
            return None
        offer = offers[numbers[0] - 1]
        if not offer.HasField("blank"):
            return offer.move
        self._offer, self._chosen, self._candidates = offer, [], list(offer.blank.candidates)
        self.show()
        return None

    def _fill(self, offer: Offer, numbers: list[int]) -> Move | None:
        most, listed = offer.blank.max - len(self._chosen), range(1, len(self._candidates) + 1)
        if len(numbers) > most or len(set(numbers).intersection(listed)) < len(numbers):
            say(self._words["some_numbers"].format(most=most, last=len(listed)), "red")
            return None
        self._chosen += [self._candidates[number - 1] for number in numbers]
        self._candidates = [card for n, card in enumerate(self._candidates, 1) if n not in numbers]
        if len(self._chosen) < offer.blank.min:
            self.show()
            return None
        self._offer = None
        move = Move(items=self._chosen)
        move.MergeFrom(offer.move)
        return move


def _list(rows: Iterable[tuple[Text, str]]) -> None:
    # Folded, since Chinese has no spaces to wrap at.
    columns = (
        Column(style="bold cyan", no_wrap=True),
        Column(overflow="fold"),
        Column(overflow="fold"),
    )
    table = Table.grid(*columns, padding=(0, 2))
    for number, (label, hint) in enumerate(rows, 1):
        table.add_row(f"{number:3}", label, Text(plain(hint), "dim"))
    draw(table)


def _time_left(prompt: Prompt) -> timedelta:
    return timedelta(seconds=max(0, round(prompt.deadline.seconds - time.time())))
