"""The client's own words. The compiler checks that every language has every key."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from citadels.engine.text import LANGUAGES

TEXTS = Path(__file__).parents[2] / "clients/web/src/text"
LANGUAGE = re.compile(r'^  "?([\w-]+)"?: \{$(.*?)^  \}', re.MULTILINE | re.DOTALL)
ENTRY = re.compile(r'^    "?([\w.]+)"?:\s+(.*),$', re.MULTILINE)


def test_every_language_of_the_server_has_each_text_with_the_same_blanks():
    features = re.findall(r'"\./(\w+)"', (TEXTS / "features.ts").read_text())
    assert features
    for feature in features:
        blanks = {
            tag: {key: set(re.findall(r"{\w+}", text)) for key, text in ENTRY.findall(entries)}
            for tag, entries in LANGUAGE.findall((TEXTS / f"{feature}.ts").read_text("utf-8"))
        }
        assert blanks["en"], feature
        assert blanks.keys() >= {language.tag for language in LANGUAGES}, feature
        assert blanks == dict.fromkeys(blanks, blanks["en"]), feature


@pytest.mark.parametrize(
    ("tag", "label"),
    [
        ("zh-CN", "语言"),
        ("zh-Hans-HK", "语言"),
        ("zh-TW", "語言"),
        ("zh-HK", "語言"),
        ("not a tag", "Language"),
    ],
)
def test_a_chinese_reader_gets_the_script_of_the_region(tag, label, visit):
    page = visit("player")
    page.evaluate("tag => localStorage.setItem('citadels.language', tag)", tag)
    page.reload()
    expect(page.get_by_label(label, exact=True)).to_be_visible()
