"""Names and invite codes, as people type and paste them."""

import pytest

from citadels.services.players.names import checked_name
from citadels.services.presenting.seat_names import labels_of
from citadels.tables.refusal import Refusal
from citadels.tables.table import Occupant
from tests.services.callers import Refused, refused

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    "name",
    [
        "O'Néill",
        "김민준",
        "علی\u200cرضا",
        "ශ්\u200dරී",
        "ᠨᠠᠷ\u180eᠠ",
        "葛\U000e0100城",
        "น้ำ",
        SCOTLAND,
    ],
)
def test_a_real_name_is_kept_as_it_is(name):
    assert checked_name(name, 32) == name


def test_marks_that_come_with_a_pasted_name_are_dropped():
    assert checked_name("\ufeff\u200f שרה\u200e", 32) == "שרה"


@pytest.mark.parametrize(
    "name",
    [
        *"\u3164\uffa0\u2800\u3000\u200b\ufe0f\u034f\u0301\U000e0067",
        "\u115f\u1160",
        "\u200d \u3164",
    ],
)
def test_a_name_that_shows_as_nothing_is_refused(name):
    with pytest.raises(Refusal, match=r"empty|can be seen"):
        checked_name(name, 32)


def labels(*names):
    return list(labels_of([Occupant(name) for name in names], dict(zip(names, names, strict=True))))


@pytest.mark.parametrize(
    "twin",
    ["sam il", "Ｓａｍ Ｉｌ", "S\u0430m Il", "Sam\u3164\u200d  Il", "Sarn lI", "Sam \u03991"],
)
def test_names_that_look_alike_get_their_seats_numbers(twin):
    assert labels("Sam Il", "Ann", twin) == ["Sam Il (1)", "Ann", f"{twin} (3)"]


def test_no_name_passes_for_another_seats_label():
    assert labels("Sam", "Sam", "Sam (1)") == ["Sam (1)", "Sam (2)", "Sam (1) (3)"]
    assert labels("", "", "Seat 1", "座位 2") == ["", "", "Seat 1 (3)", "座位 2 (4)"]
    rivals = [Occupant("p"), Occupant(bot="greedy")]
    assert labels_of(rivals, {"p": "Berta"}) == ("Berta", "Bot Berta")
    assert labels_of(rivals, {"p": "Bot Berta"}) == ("Bot Berta (1)", "Bot Berta (2)")


async def test_two_players_of_one_name_differ_in_every_label_and_sentence(anyone, ann):
    first, second = await anyone.player("Sam"), await anyone.player("Sam")
    seats = [{"characters": ["warlord"]}, {"city": ["temple"]}, {"city": ["temple"]}, {}]
    game_id = (await ann.CreateGame(position={"seats": seats})).game.id
    for player in first, second:
        await player.JoinGame(game_id=game_id)
    await second.LeaveGame(game_id=game_id)
    assert (await ann.now(game_id)).action.text == "Sam (3) leaves the table."
    await second.JoinGame(game_id=game_id)
    assert (await ann.now(game_id)).action.text == "Sam (3) takes a seat."
    await ann.StartGame(game_id=game_id, fill_with_bots=True)

    update = await ann.answer(await ann.now(game_id), "take_gold")
    assert [(seat.name, seat.label) for seat in update.game.seats[:3]] == [
        ("Ann", "Ann"),
        ("Sam", "Sam (2)"),
        ("Sam", "Sam (3)"),
    ]
    offered = {offer.label for offer in update.view.prompt.offers}
    assert {"Destroy Sam (2)'s Temple (free)", "Destroy Sam (3)'s Temple (free)"} <= offered
    assert "Sam (3)'s" in (await ann.answer(update, "destroy 3 temple")).facts[0].text


async def test_a_code_is_taken_in_any_width_or_as_a_link(ann, ben):
    private = await ann.CreateGame(options={"private": True})
    public = (await ann.CreateGame()).game.id
    game_id, code = private.game.id, private.invite_code
    for typed in (
        "".join(chr(ord(each) + 0xFEE0) for each in code.lower()),
        f"\u200b“{code[:4]}\u2013{code[5:]}”\u3000",
        f"快来https://example.org/game/{game_id}?invite={code}，好吗",
        f"Come: https://example.org/#/game/{game_id}?invite={code}!",
        f"https://example.org/#/replay/{game_id}?at=3&invite={code}&view=2",
    ):
        assert (await ben.GetGame(invite_code=typed)).update.game_id == game_id
    link = f"https://example.org/#/game/{public}"
    assert (await ben.GetGame(invite_code=link)).update.game_id == public
    with refused("GAME_NOT_FOUND"):
        await ben.GetGame(invite_code=f"https://example.org/#/game/{game_id}")


async def test_a_wrong_code_says_to_check_it_whether_or_not_the_game_exists(ann, ben):
    private = (await ann.CreateGame(options={"private": True})).game.id
    answers = set()
    for game_id in private, "a" * len(private), "":
        with pytest.raises(Refused, match="Check the invite code") as raised:
            await ben.GetGame(game_id=game_id, invite_code="BBBB-BBBB")
        answers.add((*raised.value.args, *raised.value.metadata.items()))
    assert len(answers) == 1
