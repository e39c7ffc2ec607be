import re
import runpy
from pathlib import Path

import pytest

from citadels.engine import UnreadableMove, parse_move
from citadels.engine.model.moves import VERBS

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "card_tables.py"))
PAGE = SCRIPT["PAGE"].read_text("utf-8")
NOTATION = PAGE.partition("## Notation")[2]


def test_the_card_tables_are_fresh():
    assert SCRIPT["refreshed"](PAGE) == PAGE, "run: python docs/card_tables.py"


def test_a_stale_table_is_rewritten():
    stale = PAGE.replace("| Castle | 4 |", "| Castle | 9 |")
    assert stale != PAGE
    assert SCRIPT["refreshed"](stale) == PAGE


def test_the_page_shows_every_verb_in_a_form_that_can_be_read():
    examples = {"SEAT": "2", "N": "1", "TYPE": "noble", "C": "king", "D": "keep", "D...": "keep"}
    forms = re.findall("`(.+?)`", "".join(re.findall(r"^\|.*", NOTATION, re.MULTILINE)))
    lines = [" ".join(examples.get(word, word) for word in form.split()) for form in forms]
    assert {parse_move(line).verb for line in lines} == set(VERBS)


def test_the_examples_of_typing_are_true():
    spellings, refusals = re.findall("```text\n(.*?)\n```", NOTATION, re.DOTALL)
    assert {str(parse_move(line)) for line in spellings.splitlines()} == {"build town_hall"}
    for example in refusals.splitlines():
        line, message = re.split(" {2,}", example)
        with pytest.raises(UnreadableMove, match=f"^{re.escape(message)}$"):
            parse_move(line)
