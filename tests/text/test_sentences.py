"""What is said about the facts, prompts and offers of real games."""

import re

import pytest

from citadels.engine import (
    OPEN,
    SPECTATOR,
    Game,
    Place,
    Position,
    SeatPosition,
    SeenFact,
    decide,
    fill,
    seen,
    view,
)
from citadels.engine.text import LANGUAGES, phrases, texts
from tests.engine.scenarios import ScriptedChance
from tests.engine.test_terms import situations

ENGLISH, FRENCH, CHINESE, _ = LANGUAGES
NAMES = ("Ann", "Bob", "Cyd", "Dev", "Eve", "Fay", "Gus", "Ivy")
each_language = pytest.mark.parametrize("language", LANGUAGES, ids=lambda each: each.tag)


@pytest.fixture(scope="module")
def facts(histories):
    events = [event for history in histories for event, _ in history]
    return {
        fact for event in events for viewer in (SPECTATOR, OPEN) for fact in seen(event, viewer)
    }


@pytest.fixture(scope="module")
def states(histories):
    return [state for history in histories for _, state in history if not state.over]


@pytest.fixture(scope="module")
def views(states):
    return [view(state, state.seat) for state in states]


def assert_reads_well(text, language):
    assert text, "no sentence"
    assert not re.search(r"[{}_+]|  |^ | $| [.,。，]|^[a-z]", text), text
    if language is CHINESE:
        assert not re.search("[A-Za-z]", re.sub("|".join(NAMES), "", text)), text
        assert not re.search(r"[\u3400-\u9fff]\w(?<=[0-9A-Z])|[0-9a-z][\u3400-\u9fff]", text), text
    if language is FRENCH:
        assert not re.search(r"\b(de|à) les? |\b(de|le|la) [AEÉIOU1]", text), text


@each_language
def test_every_fact_has_a_sentence_that_names_its_seats_and_cards(language, facts):
    for fact in facts:
        text = language.fact(fact, NAMES)
        assert_reads_well(text, language)
        assert text.endswith((".", "。"))
        seats = {fact.seat, *(place.seat for place in (fact.source, fact.target) if place)}
        assert {name for name in NAMES if name in text} == {NAMES[n - 1] for n in seats if n}
        if fact.kind not in ("shuffled", "turn_ended"):
            assert all(language.name(card.rstrip("+")) in text for card in fact.cards), text


@each_language
def test_every_prompt_has_a_question_and_says_who_is_awaited(language, views):
    said = set()
    for board in views:
        waiting = language.prompt(board, NAMES, own=False)
        assert NAMES[board.prompt.seat - 1] in waiting
        said |= {waiting, language.prompt(board, NAMES, own=True)}
    for text in said:
        assert_reads_well(text, language)


@each_language
def test_labels_tell_offers_apart_and_give_the_price(language, views):
    said = set()
    for board in views:
        labels = [language.offer(offer, board, NAMES) for offer in board.prompt.offers]
        assert len(set(labels)) == len(labels), labels
        said.update(zip(labels, [offer.price for offer in board.prompt.offers], strict=True))
    for label, price in said:
        assert_reads_well(label, language)
        assert not price or f"{price} " in label


def test_the_games_reach_every_sentence(facts, views):
    reached = {
        "facts": map(phrases.of_fact, facts),
        "prompts": map(
            phrases.of_question,
            {phrases.question(each.prompt, each, own) for each in views for own in (True, False)},
        ),
        "offers": map(
            phrases.of_choice,
            {phrases.choice(offer, each) for each in views for offer in each.prompt.offers},
        ),
    }
    unused = set()
    for section, found in reached.items():
        sentences = texts.read("en")[section]
        used = {(phrase.subject, phrase.first_fit(sentences[phrase.subject])) for phrase in found}
        assert {subject for subject, _ in used} == set(sentences)
        unused |= {(subject, key) for subject in sentences for key in sentences[subject]} - used
    assert {(subject, key) for subject, key in unused if key != "any"} == set()


def test_a_label_promises_the_gold_and_cards_that_the_move_gives(states, views):
    checked = set()
    for state, board in zip(states, views, strict=True):
        for offer in board.prompt.offers:
            if offer.move.verb not in ("take_gold", "laboratory", "collect_tax", "alms", "draw"):
                continue
            label = ENGLISH.offer(offer, board, NAMES)
            if (label, board.edition) not in checked and (number := re.search(r"\d+", label)):
                checked.add((label, board.edition))
                event, _ = decide(state, state.seat, fill(offer), ScriptedChance())
                kind = "cards" if offer.move.verb == "draw" else "gold"
                given = next(fact.count for fact in seen(event, OPEN) if fact.kind == kind)
                assert int(number[0]) == given, label
    assert {("Take 3 gold", "2016"), ("Draw 3 cards, keep 2", "classic")} <= checked


@each_language
def test_a_label_names_what_is_given_up_who_gets_it_and_each_amount(language):
    for (offer, told), board in {each[1:]: each[0] for each in situations()}.items():
        label = language.offer(offer, view(board, SPECTATOR), NAMES)
        assert_reads_well(label, language)
        for card in (*told.districts_lost, *told.cards_lost, *told.rival_loses):
            assert language.name(card.rstrip("+")) in label
        for seat in (told.paid_to, told.lost_to.seat if told.lost_to else 0):
            assert seat in (0, board.seat) or NAMES[seat - 1] in label
        gold = (told.gold_paid, told.gold_gained, told.tax, told.gold_at_risk)
        cards = [told.museum_cards_lost]
        if offer.move.verb not in ("look", "foresee"):  # these speak of a hand, and of each player
            cards += [told.cards_gained, told.cards_shown]
        if told.gold_per_item:
            cards += [offer.blank.min, offer.blank.max]
        amounts = {*filter(None, gold), *(count for count in cards if count > 1)}
        assert amounts <= set(map(int, re.findall(r"\d+", label))), label


def played(characters, *lines):
    """The mover's view after those moves, with a card and a gold at each of three seats."""
    seats = (SeatPosition(1, ("manor",), characters=held) for held in (characters, (), ()))
    game = Game.create(Position(seats=tuple(seats)))
    for line in lines:
        game.play(line)
    return game.view(1)


def test_the_emperor_is_told_why_he_cannot_end_his_turn_yet():
    before = ENGLISH.prompt(played(("emperor",), "take_gold"), NAMES, own=True)
    after = ENGLISH.prompt(played(("emperor",), "take_gold", "crown 2 gold"), NAMES, own=True)
    assert "cannot end your turn until you hand the crown" in before
    assert after == "Play on as the Emperor, then end your turn."


@each_language
def test_the_seer_is_told_who_gets_each_card(language):
    assert "Bob" in language.prompt(played(("seer",), "foresee"), NAMES, own=True)
    assert "Cyd" in language.prompt(played(("seer",), "foresee", "give 2 manor"), NAMES, own=True)


def test_waiting_says_the_same_whatever_the_viewer_knows(states, views):
    for state, board in list(zip(states, views, strict=True))[::7]:
        public = ENGLISH.prompt(view(state, SPECTATOR), NAMES, own=False)
        assert ENGLISH.prompt(board, NAMES, own=False) == public


def test_a_finished_game_has_no_prompt(histories):
    _, state = histories[0][-1]
    assert ENGLISH.prompt(view(state, SPECTATOR), NAMES, own=False) == ""


@each_language
@pytest.mark.parametrize("name", ["{0}", "{seat}", "{", "%s", "\\1", "ann", "<b>"])
def test_a_players_name_is_never_interpreted(language, name):
    fact = SeenFact("gold", "thief", 1, Place("purse", 2), Place("purse", 1), 3)
    expected = language.fact(fact, NAMES).replace("Ann", name)
    assert language.fact(fact, (name, "Bob")) == expected


@pytest.mark.parametrize(
    ("language", "log"),
    [
        (
            ENGLISH,
            "Ann draws a Church and the Stables. Ann keeps a Church. Ann puts the Stables under "
            "the deck. Ann pays 2 gold. Ann builds a Church. Ann pays 1 gold. "
            "Ann destroys Bob's beautified Tavern.",
        ),
        (
            FRENCH,
            "Ann pioche une Église et les Écuries. Ann garde une Église. Ann remet les Écuries "
            "sous la pioche. Ann paie 2 pièces d'or. Ann bâtit une Église. Ann paie 1 pièce d'or. "
            "Ann détruit la Taverne embellie chez Bob.",
        ),
        (
            CHINESE,
            "Ann 抽了教堂和馬廄。 Ann 留下了教堂。 Ann 把馬廄放回牌庫底。 Ann 支付了 2 枚金幣。 "
            "Ann 建造了教堂。 Ann 支付了 1 枚金幣。 Ann 摧毀了 Bob 的美化版酒館。",
        ),
    ],
)
def test_a_turn_reads_with_its_plurals_articles_and_genders(language, log):
    seats = (SeatPosition(gold=3, characters=("warlord",)), SeatPosition(city=("tavern+",)))
    game = Game.create(Position(seats=seats, deck=("church", "stables")))
    lines = ("draw", "keep church", "build church", "destroy 2 tavern+")
    turn = [fact for line in lines for fact in seen(game.play(line), 1)]
    assert " ".join(language.fact(fact, NAMES) for fact in turn) == log


def test_a_fact_that_has_no_text_yet_does_not_raise():
    bank, purse = Place("bank"), Place("purse", 1)
    assert ENGLISH.fact(SeenFact("eclipse", seat=1), NAMES) == ""
    gain = SeenFact("gold", "jester", 1, bank, purse, 2)
    assert ENGLISH.fact(gain, NAMES) == "Ann gets 2 gold as the jester."


@pytest.mark.parametrize("real", ["assassin", "thief", "witch", "magistrate"])
def test_a_real_mark_does_not_take_the_sentence_of_the_character_that_bears_it(real):
    fact = SeenFact(kind="marked", cause="blackmailer", seat=1, cards=("king",), detail=real)
    expected = f"Ann threatens the King. The real threat is on the {real.title()}."
    assert ENGLISH.fact(fact, NAMES) == expected
