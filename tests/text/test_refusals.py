"""Every refusal that the source can raise has its words in every language, and no others exist."""

import ast
import pickle
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

from citadels.engine.text import LANGUAGES, Sentence, find_language, refusals
from citadels.tables.play import PromptClosed
from citadels.tables.refusal import Refusal

ROOT = Path(__file__).parents[2]
TAGS = {"en", "fr", "zh-Hant", "zh-Hans"}


def keys_in(node):
    match node:
        case ast.Constant(str(key)) if " " not in key:
            return [key]
        case ast.IfExp():
            return keys_in(node.body) + keys_in(node.orelse)
    return []


def calls_in(tree):
    """Each call that makes a sentence, and its argument that holds the key."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name("Sentence"), [key]) | ast.Call(ast.Name("Refusal"), [_, key]):
                yield node, key
            case ast.ClassDef(bases=[ast.Name("Refusal")]):
                for call in ast.walk(node):
                    match call:
                        case ast.Call(ast.Attribute(attr="__init__"), [_, key]):
                            yield call, key


@cache
def uses():
    """Where each key is used, and the names of the arguments given there."""
    return [
        (f"{path.name}:{call.lineno}", key, {keyword.arg for keyword in call.keywords})
        for package in ("engine", "services", "cli")
        for path in (ROOT / package).rglob("*.py")
        if "Refusal" in (source := path.read_text()) or "Sentence" in source
        for call, node in calls_in(ast.parse(source))
        for key in keys_in(node)
    ]


def placeholders(template):
    return {name: form for _, name, form, _ in Formatter().parse(template) if name}


def test_every_key_in_the_source_has_a_template_that_takes_its_arguments():
    templates = refusals.templates()
    assert [(place, key) for place, key, _ in uses() if key not in templates] == []
    for place, key, arguments in uses():
        assert arguments == set(placeholders(templates[key]["en"])), (place, key)


def test_every_template_is_used():
    assert set(refusals.templates()) - {key for _, key, _ in uses()} == set()


def test_no_key_stands_in_two_areas():
    areas = Path(refusals.__file__).parent.glob("*.toml")
    keys = Counter(key for area in areas for key in tomllib.loads(area.read_text()))
    assert [key for key, count in keys.items() if count > 1] == []


def test_every_template_is_in_every_language_with_every_argument():
    for key, languages in refusals.templates().items():
        assert set(languages) == TAGS, key
        english = placeholders(languages["en"])
        assert "key" not in english, f"{key}: the API's metadata has the key under that name"
        for tag, template in languages.items():
            forms = placeholders(template)
            assert set(forms) == set(english), (key, tag)
            for name, form in forms.items():
                assert ("quoted" in form) == ("quoted" in english[name]), (key, tag, name)


def example(form):
    match form.split():
        case ["and" | "or", *item]:
            return (example(" ".join(item)),) * 2
        case ["name" | "the" | "a" | "of" | "to" | "quoted"]:
            return "castle"
    return 32


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.tag)
def test_every_template_can_be_filled_and_keeps_its_numbers(language):
    for key, languages in refusals.templates().items():
        arguments = {name: example(form) for name, form in placeholders(languages["en"]).items()}
        words = language.refusal(Sentence(key, **arguments))
        assert words.count("32") >= list(arguments.values()).count(32), (key, words)
        assert not set(words) & set("{}|#") - set(languages["en"]), (key, words)


@pytest.mark.parametrize(
    ("tag", "room", "words"),
    [("en", 0, "0 bots,"), ("en", 1, "1 bot,"), ("fr", 0, "0 robot,"), ("fr", 2, "2 robots,")],
)
def test_a_count_takes_its_languages_plural(tag, room, words):
    assert words in find_language(tag).refusal(Sentence("too_many_bots", room=room, bots=5))


@pytest.mark.parametrize(
    "refusal", [Refusal("SEATS_FREE", "seats_free", seats=(2, 3)), PromptClosed(7)]
)
def test_a_refusal_pickles(refusal):
    copy = pickle.loads(pickle.dumps(refusal))
    assert (type(copy), copy.reason, str(copy)) == (type(refusal), refusal.reason, str(refusal))
    assert repr(copy.sentence) == repr(refusal.sentence)
