import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citadels.engine import CHARACTERS, DISTRICTS, Move, UnreadableMove, parse_move
from citadels.engine.model.moves import VERBS
from citadels.engine.text import LANGUAGES
from citadels.engine.text.spelling import Lexicon

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def spellings(term):
    names = {term, *(language.name(term) for language in LANGUAGES)}
    names |= {unicodedata.normalize("NFD", name) for name in names}
    names |= {
        name.encode("ascii", "ignore").decode() for name in names if "\u0300" < max(name) < "\u0370"
    }
    for old, news in (("'", ("", " ", "’")), (" ", ("", "_", "-")), ("_", ("", " "))):
        names |= {name.replace(old, new) for name in names for new in news}
    return sorted(names | set(map(str.upper, names)))


def refusal(line):
    with pytest.raises(UnreadableMove) as caught:
        parse_move(line)
    return caught.value


@pytest.fixture(scope="module")
def moves(histories):
    made = {event.move for history in histories for event, _ in history if event.move}
    return sorted(made, key=str)


def test_every_move_is_read_back_from_its_line(moves):
    assert {move.verb for move in moves} == set(VERBS)
    assert [parse_move(str(move)) for move in moves] == moves


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda each: each.tag)
def test_every_move_is_read_with_its_cards_names(moves, language):
    for move in moves:
        verb, *words = str(move).replace("+", " +").split()
        line = "  ".join([verb.replace("_", " ").title(), *map(language.name, words)])
        assert parse_move(line) == move, line


@pytest.mark.parametrize(("verb", "cards"), [("pick", CHARACTERS), ("take", DISTRICTS)])
def test_every_card_is_read_in_every_spelling(verb, cards):
    for card in cards:
        for name in spellings(card):
            assert str(parse_move(f"{verb} {name}")) == f"{verb} {card}", name


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda each: each.tag)
def test_any_two_names_in_a_list_stay_apart(language):
    for first in DISTRICTS:
        cards = tuple(card for second in DISTRICTS for card in (first, second))
        for part in (cards[:32], cards[32:64], cards[64:]):
            assert parse_move("Redraw " + " ".join(map(language.name, part))).items == part


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("  BUILD \t Town   Hall\n", "build town_hall"),
        ("build hotel de ville", "build town_hall"),
        ("build市政廳", "build town_hall"),
        ("build 脚手架", "build framework"),
        ("build battlefield", "build barracks"),
        ("destroy 2 Haunted City", "destroy 2 haunted_quarter"),
        ("redraw harbour theatre armoury", "redraw harbor theater armory"),
        ("Take Gold", "take_gold"),
        ("take gold mine", "take gold_mine"),
        ("redraw 城堡神殿、大教堂", "redraw castle temple cathedral"),
        ("redraw Château, Temple", "redraw castle temple"),
        ("destroy ２ Château+", "destroy 2 castle+"),
        ("spy 3 militaire", "spy 3 military"),
        ("spy 3 貴族", "spy 3 noble"),
        ("pick 貴族", "pick patrician"),
        ("build Thieves’ Den cards Mine d'Or Keep", "build thieves_den cards gold_mine keep"),
    ],
)
def test_a_move_is_read_as_people_type_it(typed, line):
    assert str(parse_move(typed)) == line


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("build castel", 'There is no district "castel". Did you mean "castle"?'),
        ("build town hal", 'There is no district "town hal". Did you mean "town_hall"?'),
        ("build chatau", 'There is no district "chatau". Did you mean "Château"?'),
        ("build 市政庁", 'There is no district "市政庁". Did you mean "市政廳"?'),
        ("build haunted", 'There is no district "haunted". Did you mean "haunted_quarter"?'),
        ("redraw temple castel keep", 'There is no district "castel". Did you mean "castle"?'),
        ("exchange 2 castel for keep", 'There is no district "castel". Did you mean "castle"?'),
        ("kill warlrod", 'There is no character "warlrod". Did you mean "warlord"?'),
        ("build xyzzy", 'There is no district "xyzzy".'),
        ("build tower", '"tower" could be "watchtower" or "ivory_tower".'),
        ("pick mag", '"mag" could be "magistrate" or "magician".'),
        ("pick 主", '"主" could be "主教" or "樞機主教".'),
    ],
)
def test_an_unknown_card_gets_the_nearest_match_or_the_choices(line, message):
    error = refusal(line)
    assert (error.reason, str(error)) == ("UNKNOWN_CARD", message)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (" ", "The move is empty."),
        ("biuld castle", 'There is no move "biuld". Did you mean "build"?'),
        ("take glod", 'There is no move "take glod". Did you mean "take_gold"?'),
        ("swap 2", '"swap" could be "swap_hands" or "swap_characters".'),
        ("build king", '"king" is a character, not a district.'),
        ("kill Town Hall", '"town hall" is a district, not a character.'),
        ("navigate card", '"card" is not "gold" or "cards". Did you mean "cards"?'),
        ("build keep sacrifice framework", 'Did you mean "sacrificing"?'),
        ("redraw *", 'Write your choice in place of "*".'),
        ("redraw", 'does not have the form "redraw DISTRICT...".'),
        ("redraw castle+", "does not have the form"),
        ("end turn", '"end turn" does not have the form "end".'),
        ("destroy castle", 'does not have the form "destroy SEAT DISTRICT".'),
        ("destroy -1 castle", "does not have the form"),
        ("destroy 1.5 castle", "does not have the form"),
        ("destroy ² 2 castle", "does not have the form"),
        ("build keep from 0 cards temple", "does not have the form"),
        ("look " + "9" * 900, "does not have the form"),
        ("redraw " + "Castle " * 200, "must use exact ids"),
        ("redraw " + "castle " * 5000, "at most 20000 characters"),
    ],
    ids=lambda text: text[:30],
)
def test_an_unreadable_line_is_refused_with_its_cause(line, message):
    error = refusal(line)
    assert error.reason == "UNREADABLE_MOVE"
    assert message in str(error)


def test_a_long_line_of_exact_ids_is_read():
    move = Move("redraw", items=("castle",) * 500)
    assert parse_move(str(move)) == move


def test_one_spelling_cannot_name_two_cards():
    with pytest.raises(ValueError, match="Marché names both market and merchant"):
        Lexicon([("market", "marche"), ("merchant", "Marché")])


KNOWN = [*VERBS, *CHARACTERS, *DISTRICTS, "cards", "from", "for", "sacrificing", "gold", "2", "+"]
anything = st.text(st.characters(exclude_categories=()), max_size=12)
word = st.sampled_from(KNOWN).flatmap(lambda term: st.sampled_from(spellings(term))) | anything


@seeded
@given(st.sampled_from(["", *VERBS]), st.lists(word, max_size=5), st.sampled_from(["", " ", "_"]))
def test_any_text_is_a_move_or_gets_a_short_printable_refusal(verb, words, space):
    try:
        outcome = parse_move(space.join([verb, *words]))
    except UnreadableMove as error:
        outcome = str(error)
    if isinstance(outcome, Move):
        assert parse_move(str(outcome)) == outcome
    else:
        assert outcome.isprintable()
        assert len(outcome) < 1000


@seeded
@given(st.sampled_from([card for card in DISTRICTS if len(card) > 7]), st.integers(0, 6))
def test_a_name_with_a_wrong_letter_suggests_its_card(card, index):
    slip = card[:index] + "q" * (1 + (card[index] == "q")) + card[index + 1 :]
    suggestion = str(refusal(f"build {slip}")).partition("Did you mean ")[2].strip('"?')
    assert parse_move(f"build {suggestion}").district == card
