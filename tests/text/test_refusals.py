"""Every refusal that the source can raise has its words in every language, and no others exist."""

import ast
import pickle
import re
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

from citadels.engine import IllegalMove, IllegalSetup, Setup, UnreadableMove, check, parse_move
from citadels.engine.text import LANGUAGES, Sentence, find_language
from citadels.engine.text.words import files, templates
from citadels.tables.play import PromptClosed
from citadels.tables.refusal import Refusal

ROOT = Path(__file__).parents[2]
REASONS = "why_"  # a review's reasons, whose keys are this and their kind
PACKAGES = "engine", "services", "cli"
TAGS = {"en", "fr", "zh-Hant", "zh-Hans"}


def keys_in(node):
    match node:
        case ast.Constant(str(key)):
            return [key]
        case ast.JoinedStr() | ast.Call(ast.Name("str")):  # words in place of a key
            return [ast.unparse(node)]
        case ast.IfExp():
            return keys_in(node.body) + keys_in(node.orelse)
    return []


def calls_in(tree):
    """Each call that makes a sentence, and its argument that holds the key."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name("Sentence"), [key]) | ast.Call(ast.Name("Refusal"), [_, key]):
                yield node, key
            case ast.Call(ast.Attribute(attr="_say"), [key]):  # words a `Sentence` at once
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
        for package in PACKAGES
        for path in (ROOT / package).rglob("*.py")
        if "Refusal" in (source := path.read_text()) or "Sentence" in source
        for call, node in calls_in(ast.parse(source))
        for key in keys_in(node)
        if not key.startswith(f"f'{REASONS}")
    ]


def placeholders(template):
    return {name: form for _, name, form, _ in Formatter().parse(template) if name}


def test_every_key_in_the_source_has_a_template_that_takes_its_arguments():
    assert [(place, key) for place, key, _ in uses() if key not in templates()] == []
    for place, key, arguments in uses():
        worded = set(placeholders(templates()[key]["en"]))
        # A game's id may be only for the API's metadata.
        assert worded in (arguments, arguments - {"game_id"}), (place, key)


def test_every_template_is_used():
    """Some are named in a table, or by the terminal's commands and the kinds of reasons."""
    source = "".join(path.read_text() for root in PACKAGES for path in (ROOT / root).rglob("*.py"))
    named = set(re.findall(r"""["'](\w+)""", source))
    unused = {key for key in templates() if re.sub(f"^(help_|{REASONS})", "", key) not in named}
    assert unused - named == set()


def test_no_key_stands_in_two_files():
    keys = Counter(key for file in files() for key in tomllib.loads(file.read_text()))
    assert [key for key, count in keys.items() if count > 1] == []


def test_every_template_is_in_every_language_with_every_argument():
    for key, languages in templates().items():
        assert set(languages) == TAGS, key
        english = placeholders(languages["en"])
        assert "key" not in english, f"{key}: the API's metadata has the key under that name"
        for tag, template in languages.items():
            forms = placeholders(template)
            assert set(forms) == set(english), (key, tag)
            for name, form in forms.items():
                assert ("quoted" in form) == ("quoted" in english[name]), (key, tag, name)


def example(name, languages):
    """A value that suits each form that a language gives the argument."""
    forms = {word for text in languages.values() for word in placeholders(text)[name].split()}
    if "districts" in forms:
        return "noble"
    return "castle" if forms & {"name", "the", "a", "one", "of", "to", "quoted"} else 32


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.tag)
def test_every_template_can_be_filled_and_keeps_its_numbers(language):
    for key, languages in templates().items():
        arguments = {name: example(name, languages) for name in placeholders(languages["en"])}
        for name, form in placeholders(languages[language.tag]).items():
            if form.partition(" ")[0] in ("and", "or"):
                arguments[name] = (arguments[name],) * 2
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
    "refusal", [Refusal("SEATS_FREE", "seats_free", seats=(2, 3)), PromptClosed()]
)
def test_a_refusal_pickles(refusal):
    copy = pickle.loads(pickle.dumps(refusal))
    assert (type(copy), copy.reason, str(copy)) == (type(refusal), refusal.reason, str(refusal))
    assert repr(copy.sentence) == repr(refusal.sentence)


def worded(call, *arguments):
    """What each language says of the refusal, once it has been through a pickle."""
    with pytest.raises((IllegalSetup, UnreadableMove)) as raised:
        call(*arguments)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert str(copy) == str(raised.value) == LANGUAGES[0].refusal(copy.sentence)
    return [language.refusal(copy.sentence) for language in LANGUAGES]


def test_cards_take_their_languages_names_and_articles():
    assert worded(check, Setup(cast=("bishop", "abbot"))) == [
        "A cast has one character for each rank, but the Bishop and the Abbot both have rank 5.",
        "Il faut un seul personnage par rang, mais l'Évêque et l'Abbé ont le rang 5.",
        "每個順位只能有一個角色，但主教和修道院長都是順位 5。",
        "每个序号只能有一个角色，但主教和修道院长都是序号 5。",
    ]


def test_a_users_text_stays_text():
    for words in worded(check, Setup(edition="{typed}#|\x1b[2J" + "x" * 999)):
        assert "{typed}#|\\u001b[2J" in words
        assert len(words) < 160


def test_the_engines_errors_still_take_a_plain_sentence():
    error = IllegalMove("No {way}.", "GAME_ENDED")
    assert (error.args, error.reason) == (("No {way}.",), "GAME_ENDED")
    assert find_language("fr").refusal(error.sentence) == "No {way}."


def test_a_slip_is_explained_in_every_language():
    assert worded(parse_move, "build castel")[1:3] == [
        "Il n'y a pas de quartier « castel ». Vouliez-vous dire « castle » ?",
        "沒有「castel」這種建築。你是指「castle」嗎？",
    ]
