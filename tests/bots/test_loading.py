import pytest

from citadels.bots import BOTS, BotError, load
from citadels.engine import Game, Move, Position, SeatPosition


def magicians_view():
    magician = SeatPosition(hand=("temple", "manor"), characters=("magician",))
    return Game.create(Position(seats=(magician, SeatPosition()), deck=("castle",))).view(1)


def answering(write_module, statement):
    write_module(
        "mine",
        f"""\
        from citadels.engine import Move, fill
        class Mine:
            def choose(self, view):
                {statement}
        """,
    )
    return load("mine:Mine")


def test_our_bots_are_the_released_two_and_those_that_think():
    assert BOTS == ("random", "greedy", "easy", "normal", "hard", "expert")


@pytest.mark.parametrize("name", BOTS)
def test_the_seed_decides_a_bots_chance(name):
    def varies(deal):
        game = Game.create(seed=deal)
        view, picks = game.view(game.seat), set()
        for seed in range(30):
            picks.add(pick := load(name, seed).choose(view))
            if len(picks) > 1 or seed < 3:
                assert pick == load(name, seed).choose(view)
            if len(picks) > 1 and seed >= 2:
                return True
        return False

    assert all(map(varies, range(3)))


def test_a_plain_class_in_the_current_directory_is_a_bot(write_module):
    bot = answering(write_module, "return Move('redraw', items=['manor'])")
    assert bot.choose(magicians_view()) == Move("redraw", items=("manor",))


def test_chance_is_seeded_before_the_bots_own_init(write_module):
    write_module(
        "mine",
        """
        from citadels.bots import Bot
        class Mine(Bot):
            def __init__(self):
                self.habit = self.random.randrange(3)
            def choose(self, view):
                return [offer.move for offer in view.prompt.offers if not offer.blank][self.habit]
        """,
    )
    view = magicians_view()
    moves = [load("mine:Mine", seed).choose(view) for seed in range(20)]
    assert moves == [load("mine:Mine", seed).choose(view) for seed in range(20)]
    assert len(set(moves)) == 3


@pytest.mark.parametrize("name", ["", "Greedy", "mine", "mine:", ":Mine", "mine.py:Mine", "a/b:C"])
def test_a_bad_name_is_told_the_good_ones(name):
    with pytest.raises(
        BotError, match="use random, greedy, easy, normal, hard, expert or module:Class"
    ):
        load(name)


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("absent:Mine", "", 'There is no module "absent", installed or in the current directory.'),
        ("absent.inner:Mine", "", 'There is no module "absent.inner"'),
        ("mine:Mine", "", 'The module "mine" has no class "Mine".'),
        ("mine:Mine", "Mine = 1", 'has no class "Mine"'),
        ("mine:Mine", "class Mine: pass", "mine:Mine has no method choose(self, view)."),
        ("mine:Bot", "from citadels.bots import Bot", "has no method choose"),
        (
            "mine:Mine",
            "import absent",
            "ModuleNotFoundError at mine.py:1: No module named 'absent'",
        ),
        ("mine:Mine", "\nclass Mine(:", "(mine.py, line 2)."),
        ("mine:Mine", "raise SystemExit", "The bot mine:Mine raised SystemExit at mine.py:1."),
        ("mine:Mine", "class Mine:\n def __init__(self, depth): ...\n choose = 1", "'depth'"),
    ],
)
def test_a_class_that_cannot_be_loaded_gets_its_cause(write_module, name, source, message):
    write_module("mine", source)
    with pytest.raises(BotError) as refusal:
        load(name)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("pass", "The bot mine:Mine returned None, not a Move."),
        ("return 'draw'", "returned 'draw', not a Move."),
        ("return view.prompt.offers[0]", "returned an Offer: return its move"),
        ("return Move('swap_hands', seat='2')", "malformed Move: Expected `int`, got `str`"),
        ("return Move('end')", 'chose "end", but its offers were: take_gold, draw,'),
        ("return Move('draw', items=('manor',))", 'chose "draw manor", but its offers were'),
        ("return Move('redraw')", '"redraw *" must be filled with 1 to 2 of:'),
        ("return Move('redraw', items=('castle',))", '"redraw *" must be filled with'),
        ("raise ValueError('two\\nlines.')", "raised ValueError at mine.py:4: two lines."),
        ("return fill(view.prompt.offers[0], ['manor'])", "raised IllegalMove at mine.py:4:"),
    ],
)
def test_a_faulty_answer_gets_its_cause(write_module, statement, message):
    with pytest.raises(BotError) as refusal:
        answering(write_module, statement).choose(magicians_view())
    assert message in str(refusal.value)


def test_the_bots_own_exception_is_kept_as_the_cause(write_module):
    with pytest.raises(BotError) as refusal:
        answering(write_module, "1 / 0").choose(magicians_view())
    assert isinstance(refusal.value.__cause__, ZeroDivisionError)


def test_ctrl_c_is_not_blamed_on_the_bot(write_module):
    with pytest.raises(KeyboardInterrupt):
        answering(write_module, "raise KeyboardInterrupt").choose(magicians_view())
