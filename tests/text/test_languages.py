"""The language files, checked against the catalogue and against each other."""

import re
from string import Formatter

import pytest

from citadels.bots import BOTS
from citadels.engine import CHARACTERS, DISTRICT_TYPES, DISTRICTS, EDITIONS, PRESETS
from citadels.engine.model.moves import VERBS
from citadels.engine.text import LANGUAGES, find_language, texts
from citadels.services.ports.failures import accepted_language

ENGLISH, FRENCH, TRADITIONAL, SIMPLIFIED = LANGUAGES
SENTENCES = ("facts", "prompts", "offers")
each_language = pytest.mark.parametrize("language", LANGUAGES, ids=lambda each: each.tag)
each_translation = pytest.mark.parametrize("language", LANGUAGES[1:], ids=lambda each: each.tag)


def entries(table, path=()):
    for key, value in table.items() if isinstance(table, dict) else enumerate(table):
        if isinstance(value, str):
            yield (*path, key), value
        elif key != "singular":
            yield from entries(value, (*path, key))


def written(language):
    """Each text by its path, but for articles, which are a language's own affair."""
    found = entries(texts.read(language.tag))
    return {path: text for path, text in found if path[0] != "articles" and path[-1] != "article"}


def placeholders(template):
    return [(name, form) for _, name, form, _ in Formatter().parse(template) if name]


@pytest.mark.parametrize(
    ("language", "tags"),
    [
        (FRENCH, ["fr", "FR", "fr-CA", "fr_FR.UTF-8", " fr "]),
        (TRADITIONAL, ["zh-TW", "zh_hk", "zh-MO", "ZH-HANT", "zh-Hant-CN", "zh_TW.UTF-8"]),
        (SIMPLIFIED, ["zh", "zh-CN", "zh-SG", "zh-Hans", "zh-Hans-HK", "zh_CN.UTF-8"]),
        (ENGLISH, ["en", "en-GB", "", "de", "fry", "-", "../fr", "中文"]),
    ],
)
def test_a_tag_finds_its_language_or_english(language, tags):
    assert {find_language(tag) for tag in tags} == {language}


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("fr-CH, fr;q=0.9, en;q=0.8", FRENCH),
        ("de, en;q=0.5, zh-TW;q=0.7", TRADITIONAL),
        ("zh-CN,zh-TW", SIMPLIFIED),
        ("en ; Q=0.1 , fr ; q=0.2", FRENCH),
        ("fr;q=0", ENGLISH),
        ("fr;q=nan, zh;q=0.001", SIMPLIFIED),
        ("de, *", ENGLISH),
        ("", ENGLISH),
    ],
)
def test_a_header_finds_the_language_that_it_weighs_most(header, language):
    assert accepted_language(header) is language


def test_each_language_names_itself():
    assert [(language.tag, language.own_name) for language in LANGUAGES] == [
        ("en", "English"),
        ("fr", "Français"),
        ("zh-Hant", "繁體中文"),
        ("zh-Hans", "简体中文"),
    ]


def test_english_covers_the_catalogue_and_nothing_else():
    english = texts.read("en")
    causes = ("districts", "all_types", "first_complete", "complete")
    assert sorted(english["cards"]) == sorted([*CHARACTERS, *DISTRICTS])
    assert sorted(english["names"]) == sorted(
        [*DISTRICT_TYPES, *EDITIONS, *PRESETS, *BOTS, *causes]
    )
    assert not english["names"].keys() & english["cards"].keys()
    assert set(english["types"]) == set(DISTRICT_TYPES)
    assert set(english["offers"]) == set(VERBS)


@each_translation
def test_a_translation_lacks_no_text(language):
    assert list(written(language)) == list(written(ENGLISH))


@each_translation
def test_a_translation_has_the_placeholders_of_the_english(language):
    english = written(ENGLISH)
    for path, text in written(language).items():
        assert dict(placeholders(text)).keys() == dict(placeholders(english[path])).keys(), path


@each_translation
def test_a_translation_has_the_numbers_of_the_english(language):
    english = written(ENGLISH)
    for path, text in written(language).items():
        if path[0] in ("cards", "offers"):
            # Chinese writes out the "1 card" that English calls "a card".
            assert set(re.findall("[02-9]", text)) == set(re.findall("[02-9]", english[path])), path


@each_translation
def test_no_sentence_is_left_in_english(language):
    english = written(ENGLISH)
    for path, text in written(language).items():
        if path[0] in (*SENTENCES, "actions") or "rules" in path or "rules_in" in path:
            assert text != english[path], path


@each_language
def test_every_form_that_a_sentence_asks_for_exists(language):
    file = texts.read(language.tag)
    articles = {form for forms in file["articles"].values() for form in forms}
    assert all(forms.keys() == articles for forms in file["articles"].values())
    assert {card.get("article", "default") for card in file["cards"].values()} == set(
        file["articles"]
    )
    for path, text in written(language).items():
        for _, form in placeholders(text):
            assert form in ("", "districts", *articles, *file["counts"]), path


def test_every_subject_ends_with_a_sentence_that_always_fits():
    for section in SENTENCES:
        for subject, templates in texts.read("en")[section].items():
            assert list(templates)[-1] == "any", subject


@each_language
def test_every_character_and_unique_district_has_rules(language):
    for edition in EDITIONS.values():
        uniques = [card.id for card in edition.districts.values() if card.type == "unique"]
        cards = [*edition.characters, *edition.districts]
        explained = [card for card in cards if language.rules(card, edition.id)]
        assert explained == [*edition.characters, *uniques]


def test_rules_follow_the_edition():
    assert "2 gold" in ENGLISH.rules("laboratory", "2016")
    assert "1 gold" in ENGLISH.rules("laboratory", "classic")
    assert ENGLISH.rules("smithy", "classic") == ENGLISH.rules("smithy", "2016")


def test_a_missing_text_falls_back_to_english():
    partial = texts.complete({"cards": {"docks": {"name": "Hafen"}}, "actions": {"started": "Los"}})
    assert partial.cards["docks"] == texts.CardText("Hafen")
    assert partial.actions["started"] == "Los"
    assert partial.cards["king"].name == "King"
    assert partial.actions["created"] == "The game is created."


def test_names():
    assert [each.name("town_hall") for each in LANGUAGES] == [
        "Town Hall",
        "Hôtel de Ville",
        "市政廳",
        "市政厅",
    ]
    assert [each.seat(3) for each in LANGUAGES] == ["Seat 3", "Siège 3", "座位 3", "座位 3"]
    assert FRENCH.name("first_complete") == "Première cité achevée"
    assert FRENCH.name("not_an_id") == "not_an_id"


@each_language
def test_the_tables_events_name_the_player_if_there_is_one(language):
    for key in ("seated", "unseated", "timed_out", "left", "held", "returned"):
        assert "{0} <b>" in language.action(key, "{0} <b>")
    for key in ("created", "host_left", "started", "extended", "abandoned", "cancelled", "aborted"):
        assert language.action(key, "Alice") == language.action(key, "") != ""
