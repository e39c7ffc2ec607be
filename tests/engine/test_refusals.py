import pytest

from citadels.engine import (
    Blank,
    Game,
    IllegalMove,
    Move,
    Offer,
    Position,
    SeatPosition,
    decide,
    fill,
)
from tests.engine.scenarios import ScriptedChance


def game_of(character, *moves, **position):
    own = SeatPosition(
        gold=1,
        hand=("palace", "temple", "tavern", "stables", "secret_vault", "armory", "keep"),
        city=("tavern", "smithy"),
        characters=(character,),
    )
    rival = SeatPosition(gold=1, hand=("castle",), city=("keep", "fortress", "temple+"))
    game = Game.create(Position(seats=(own, rival, SeatPosition(), SeatPosition()), **position))
    for move in moves:
        game.play(move)
    return game


@pytest.mark.parametrize(
    ("character", "moves", "sentence"),
    [
        ("king", "take_gold, build palace", "A Palace costs 5 gold and you have 3."),
        ("king", "take_gold, build temple, build keep", "You have no build left this turn."),
        ("king", "build temple", "You must gather before you build: take gold or draw cards."),
        ("king", "end", 'You must gather before you end: "take_gold" or "draw".'),
        ("king", "take_gold, take_gold", "You have already gathered this turn."),
        ("king", "draw", "The deck is empty."),
        ("king", "take_gold, build castle", "That card is not in your hand."),
        ("king", "take_gold, build tavern", "Your city already has a district of that name."),
        ("king", "take_gold, build secret_vault", "The Secret Vault cannot be built."),
        ("king", "income", "Your city has no noble district."),
        ("king", "smithy", "The Smithy takes 2 gold and you have 1."),
        ("king", "kill thief", 'Neither the King nor a district of yours can "kill" now.'),
        (
            "architect",
            "take_gold, build temple, build armory",
            "An Armory costs 3 gold and you have 2.",
        ),
        ("assassin", "income", "The Assassin has no income."),
        ("assassin", "kill king, kill thief", "You have already used the Assassin this turn."),
        ("merchant", "income, income", "You have already taken your income this turn."),
        ("navigator", "take_gold, build stables", "The Navigator cannot build."),
        ("emperor", "take_gold, end", 'The Emperor must "crown" before the turn ends.'),
        ("emperor", "crown 2", '"crown 2" is not on offer. You may: crown 2 gold, crown 2 card, '),
        ("witch", "end", '"end" is not on offer. You may: take_gold.'),
        ("thief", "rob assassin", "You can name only characters of rank 3 or more"),
        ("thief", "rob emperor", "The Emperor is not in this game's cast."),
        ("blackmailer", "threaten king abbot", "The Abbot is not in this game's cast."),
        ("blackmailer", "threaten king king", '"threaten king *" takes 1 of: magician, bishop, '),
        ("magician", "redraw castle", '"redraw *" takes 1 to 7 of: armory, keep, palace, '),
        ("magician", "swap_hands 5", "There is no seat 5."),
        ("wizard", "look 2, build castle", "A Castle costs 4 gold and you have 1."),
        ("abbot", "alms 2", "Alms come only from a richest seat"),
        ("warlord", "destroy 2 fortress", "That costs 4 gold and you have 1."),
        ("warlord", "destroy 2 keep", "The Keep is safe from rank 8."),
        ("warlord", "destroy 2 manor", "The city of seat 2 has no such district."),
        (
            "warlord",
            "destroy 2 temple",
            '"destroy 2 temple" is not on offer. You may: destroy 1 tavern, destroy 2 temple+.',
        ),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(character, moves, sentence):
    *legal, illegal = moves.split(", ")
    game = game_of(character, *legal)
    before = game.copy()
    with pytest.raises(IllegalMove) as refusal:
        game.play(illegal)
    assert str(refusal.value).startswith(sentence)
    assert refusal.value.reason == "NOT_ON_OFFER"
    assert (game.state, game.events) == (before.state, before.events)


@pytest.mark.parametrize(
    ("moves", "seat", "move", "reason"),
    [
        ((), 2, Move("take_gold"), "NOT_YOUR_MOVE"),
        ((), 0, Move("build", district="nowhere"), "NOT_YOUR_MOVE"),
        ((), 1, Move("build", district="nowhere"), "UNKNOWN_CARD"),
        ((), 1, Move("redraw", items=("\x1b[2J" * 999,)), "UNKNOWN_CARD"),
        ((), 1, Move("take_gold", option="\n" * 999), "NOT_ON_OFFER"),
        ((), 1, Move("take_gold", items=("temple",)), "NOT_ON_OFFER"),
        ((), 1, Move("fly"), "NOT_ON_OFFER"),
        (("take_gold", "end"), 1, Move("take_gold"), "GAME_ENDED"),
    ],
)
def test_a_refusal_has_a_stable_reason_and_a_short_plain_sentence(moves, seat, move, reason):
    with pytest.raises(IllegalMove) as refusal:
        decide(game_of("king", *moves, round=100).state, seat, move, ScriptedChance())
    assert refusal.value.reason == reason
    assert str(refusal.value).isprintable()
    assert len(str(refusal.value)) < 250


def test_fill_takes_only_what_the_blank_admits():
    offer = Offer(Move("redraw"), blank=Blank(("manor", "manor", "temple"), 1, 2))
    assert str(fill(offer, ["manor", "manor"])) == "redraw manor manor"
    for chosen in ([], ["temple", "temple"], ["castle"], ["manor", "manor", "temple"]):
        with pytest.raises(IllegalMove, match="takes 1 to 2 of: manor, manor, temple"):
            fill(offer, chosen)
    with pytest.raises(IllegalMove, match="no list to fill"):
        fill(Offer(Move("end")), ["manor"])
