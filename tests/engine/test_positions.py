import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citadels.engine import Game, IllegalSetup, Position, SeatPosition, check, read_position

FILE = """\
# Seat 1 has a Castle. {
edition = "2016"
cast = ["tax_collector"]
crown = 2
deck = ["town_hall", "thieves_den"]
seats = [
  { characters = ["king"], gold = 3, city = ["castle+", "museum"], museum = ["temple"] },
  { hand = ["castle"] },
  { gold = 1 },
  {},
]
"""

CLEAN = check(
    Position(
        cast=("tax_collector",),
        crown=2,
        deck=("town_hall", "thieves_den"),
        seats=(
            SeatPosition(3, (), ("castle+", "museum"), ("temple",), ("king",)),
            SeatPosition(hand=("castle",)),
            SeatPosition(gold=1),
            SeatPosition(),
        ),
    )
)


@pytest.mark.parametrize(
    "source",
    [
        FILE,
        FILE.encode(),
        "\ufeff" + FILE,
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.replace("\n", "\r\n\r\n").encode(),
        FILE.replace("castle", "CASTLE").replace("king", "King"),
        FILE.replace("town_hall", "Town Hall").replace("thieves_den", "Thieves' Den"),
        FILE.replace('"2016"', "2016"),
        "format = 1\n" + FILE,
    ],
    ids=range(10),
)
def test_a_file_reads_the_same_however_it_was_saved(source):
    assert read_position(source) == CLEAN


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        ("  {},\n]\n", "  {},\n", "Line 10: The file stops in the middle"),
        ("crown = 2", "crown 2", "Line 4: This is not TOML"),
        ("crown = 2", "format = 2", 'Line 4: The file has format "2", and this version reads 1.'),
        ("crown = 2", "crwon = 2", 'Line 4: There is no key "crwon"'),
        ("crown = 2", "crown = 5", "Line 4: The crown goes to a seat from 1 to 4, not 5."),
        ("crown = 2", "crown = 0", 'Line 4: "crown" is out of range.'),
        ("crown = 2", "round = 101", "Line 4: The round is from 1 to 100"),
        ("crown = 2", "tax = -1", "Line 4: The tax is from 0"),
        ("crown = 2", "tax = 0x" + "f" * 9000, 'Line 4: "tax" is out of range.'),
        ("crown = 2", "format = 0x" + "f" * 9000, 'Line 4: "format" is out of range.'),
        ("crown = 2", "city_size = 9", "Line 4: The city_size is 7 or 8"),
        ('"2016"', '"classic"', 'Line 5: The classic edition has no district "thieves_den".'),
        ("tax_collector", "queen", "Line 3: The Queen needs at least 5 seats."),
        ("tax_collector", "emperor", "Line 7: A cast has one character for each rank"),
        ("town_hall", "Town Hal", 'Line 5: The 2016 edition has no district "town_hal".'),
        ("town_hall", "\\u001b[2J", 'Line 5: The 2016 edition has no district "\\u001b[2j".'),
        ("gold = 1", "gold = -1", "Line 9: The gold of seat 3 is from 0"),
        ("gold = 1", 'gold = "1"', 'Line 9: "gold" takes a whole number.'),
        ("gold = 1", 'hand = "manor"', 'Line 9: "hand" takes a list of names in quotes.'),
        ("gold = 1", 'hand = ["castle+"]', "Line 9: Only a district in a city can be beautified"),
        ("gold = 1", 'city = ["castle++"]', 'Line 9: The 2016 edition has no district "castle+"'),
        ("gold = 1", 'hand = ["museum"]', "Line 9: A position cannot hold a second Museum."),
        ("gold = 1", 'museum = ["manor"]', "Line 9: Seat 3 has cards under a Museum, but no"),
        ("gold = 1", 'city = ["secret_vault"]', "Line 9: The Secret Vault cannot be in a city."),
        ("gold = 1", 'characters = ["king"]', "Line 9: The King is held more than once."),
        (
            "gold = 1",
            f"city = {['monument', *['manor'] * 5]}",
            "Line 9: The city of seat 3 is alre",
        ),
        ("  {},\n", "  {},\n" * 6, "Line 6: The 2016 edition takes 2 to 8 seats, not 9."),
        ("  {},\n", "  4,\n", 'Line 6: "seats" is a list of tables'),
        ('"town_hall",', '"manor",' * 500, "Line 5: A position holds at most 500 cards"),
        ("crown = 2", "#" * 70_000, "A position file has at most 64 KiB."),
        ("crown = 2", "a." * 20_000 + "a = 1", "A position file has at most 2000 full stops."),
        ("crown = 2", "tax = " + "[" * 5000, "The file has too long a number, or is nested"),
    ],
    ids=lambda text: text[:24],
)
def test_a_refusal_names_the_line_and_the_cause(old, new, refusal):
    with pytest.raises(IllegalSetup, match="^" + re.escape(refusal)):
        read_position(FILE.replace(old, new))


def test_a_refusal_finds_a_seat_that_is_written_as_a_section():
    with pytest.raises(IllegalSetup, match=r"^Line 5: The gold of seat 2"):
        read_position("[[seats]]\ngold = 1\n\n[[seats]]\ngold = -1\n[[seats]]\ngold = 2\n")


def test_bytes_that_are_not_text_are_refused_by_line():
    with pytest.raises(IllegalSetup, match=r"^Line 2: This is not text"):
        read_position(b"crown = 1\n# ch\xe2teau\n")


PIECES = re.findall(r'"[^"]*"|\w+|.|\n', FILE)
SPOTS = st.sampled_from([index for index, piece in enumerate(PIECES) if piece.strip()])
ODDITIES = ["0", "-1", "1.5", "true", "1979-05-27", "format", "\ud800", '"\\u0000"', "[[", "'"]
STRAYS = st.sampled_from(PIECES) | st.sampled_from(ODDITIES) | st.text(max_size=4)


@st.composite
def damaged_files(draw):
    pieces = PIECES.copy()
    for _ in range(draw(st.integers(1, 3))):
        pieces[draw(SPOTS)] = draw(STRAYS)
    return "".join(pieces)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    damaged_files() | st.binary() | st.text() | st.integers(0, len(FILE)).map(lambda n: FILE[:n])
)
def test_any_file_gives_a_playable_position_or_a_printable_refusal(source):
    try:
        outcome = read_position(source)
    except IllegalSetup as refusal:
        outcome = str(refusal)
    assert outcome.isprintable() if isinstance(outcome, str) else Game.create(outcome).offers()
