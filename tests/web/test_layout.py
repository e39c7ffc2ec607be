"""Every page, in every language, on narrow phones. layout.js says what counts as a fault.

A page of pages.ts is opened at its bare address. If it shows more with an id or in a dialog, add
a line to `screens`.
"""

import re
from pathlib import Path
from typing import NamedTuple

import grpc
import pytest
from playwright.sync_api import expect

from citadels.engine import DISTRICTS
from citadels.engine.text import LANGUAGES
from citadels.v1 import tournament_pb2, tournament_pb2_grpc
from tests.web.tables import _as, holding

FIND_FAULTS = Path(__file__).with_name("layout.js").read_text("utf-8").rstrip(";\n")
PAGES = Path(__file__).parents[2] / "clients/web/src/pages.ts"
PHONES = [(390, 664), (360, 640), (320, 568)]
NAMES = ["Maximilienne", "Jean-Baptiste", "Ada", "Bartholomew", "小明", "Flo", "Gus", "Hal"]
SECOND_CAST = "magistrate blackmailer seer patrician cardinal alchemist navigator diplomat queen"
THIRD_CAST = "witch spy wizard emperor abbot trader scholar marshal tax_collector"
GO = """(path) => new Promise((resolve) => {
    addEventListener("hashchange", () => setTimeout(resolve), {once: true});
    location.hash = `#/${path}${path.includes("?") ? "&" : "?"}again=${Math.random()}`;
})"""


class Screen(NamedTuple):
    path: str
    ready: str = "main h1"  # what is there once it has loaded
    opener: str = ""  # what to press then


def longest_names(cards, count):
    """The cards with the longest words in their names."""

    def longest_word(card):
        names = " ".join(language.name(card) for language in LANGUAGES)
        return max(map(len, re.findall("[a-zà-ÿ]+", names, re.IGNORECASE)))

    return sorted(cards, key=longest_word)[-count:]


@pytest.fixture(scope="module")
def screens(server, tables, finished):
    """A moderator's token, and the screens to look at as that player."""
    me = tables.moderator(server.database_url)
    others = [tables.player(name) for name in NAMES[1:]]

    def table(*seats, **position):
        seats = [*seats, {}, {}, {}][: max(4, len(seats))]
        options = {"time_limit": {"seconds": 3600}}
        players = [me, *others][: len(seats)]
        return tables.create_as(players, options, position={"seats": seats, **position})

    *city, first, second = longest_names(
        DISTRICTS.keys() - {"secret_vault", "university", "graveyard"}, 8
    )
    warlord = holding("warlord", gold=12, hand=[first, second, "temple"], city=["prison"])
    crowded = table(warlord, {"city": city}, *[{"city": ["temple"]}] * 6)
    crowded.play("take_gold")
    # With the usual cast, these have every character.
    rare = table(holding("blackmailer"), {}, {}, {}, {}, cast=SECOND_CAST.split())
    rarer = table(holding("witch"), {}, {}, {}, {}, cast=THIRD_CAST.split())
    rarer.play("take_gold")
    killer = table(holding("assassin"))
    draft = tables.create_as([me, *others[:3]], setup={"seats": 4, "crown": 1})
    waiting = tables.create_as([me, others[0]], {"bots": ["greedy"], "private": True})
    invitation = {"invited": [draft.update().game.seats[0].player_id]}
    tables.create_as(others[:2], invitation)  # which every other page then tells of

    with grpc.insecure_channel(server.address) as channel:
        cups = tournament_pb2_grpc.TournamentServiceStub(channel)
        wish = tournament_pb2.CreateTournamentRequest(
            name="Autumn championship", rounds=2, time_limit={"seconds": 3600}
        )
        cup = {"tournament_id": cups.CreateTournament(wish, metadata=_as(me)).tournament.id}
        for token in others[:4]:
            cups.JoinTournament(tournament_pb2.JoinTournamentRequest(**cup), metadata=_as(token))
        cups.StartTournament(tournament_pb2.StartTournamentRequest(**cup), metadata=_as(me))

    listed = [
        Screen("", ".mine .games"),
        Screen("", ".mine .games", ".others button:first-child"),
        Screen("", ".mine .games", ".others button:last-child"),
        Screen("watch", ".seat"),
        Screen("tournaments", ".games", "main .primary"),
        Screen("tournaments", ".games"),
        Screen(f"tournament/{cup['tournament_id']}", ".games"),
        Screen(waiting.path, ".preview"),
        Screen(draft.path, ".log li"),
        Screen(rare.path, ".log li"),
        Screen(rare.path, ".log li", ".overview .menu button:first-child"),
        Screen(rarer.path, ".log li"),
        Screen(killer.path, ".log li", "[data-verb=kill]"),
        Screen(crowded.path, ".log li"),
        Screen(crowded.path, ".log li", "[data-verb=destroy]"),
        Screen(crowded.path, ".log li", ".overview .menu button:last-child"),
        Screen(finished.path, ".scores"),
        Screen(f"replay/{finished.id}?at=150", ".chart"),
    ]
    pages = re.findall(r"^  (\w+): async", PAGES.read_text(), re.MULTILINE)
    unlisted = set(pages) - {screen.path.partition("/")[0] for screen in listed}
    return me, listed + [Screen(page) for page in sorted(unlisted)]


@pytest.mark.parametrize("language", [language.tag for language in LANGUAGES])
def test_no_word_is_broken_and_no_control_is_covered(language, screens, visit):
    token, screens = screens
    page = visit(token=token, guided=True)
    page.locator("#menu select").select_option(language)
    expect(page.locator("html")).to_have_attribute("lang", language)
    faults = {}
    for screen in screens:
        page.evaluate(GO, screen.path)
        page.locator(screen.ready).first.wait_for(state="attached")
        if screen.opener:
            page.locator(screen.opener).first.dispatch_event("click")
            page.locator("dialog").wait_for()
        page.evaluate("document.fonts.ready.then(() => {})")
        for width, height in PHONES:
            page.set_viewport_size({"width": width, "height": height})
            for fault in page.evaluate(FIND_FAULTS):
                faults[f"{fault}: #/{screen.path} {screen.opener}"] = width
    assert not faults, "\n".join(f"{width} px, {fault}" for fault, width in faults.items())


def test_each_kind_of_fault_is_found(visit):
    page = visit("cards", size={"width": 320, "height": 568})
    page.goto("about:blank")
    page.set_content("""<p style="width: 3em; overflow-wrap: anywhere">Assassiner</p>
        <p class="tag" style="width: 1em">Wide</p> <p><b>12</b><i>34</i></p>
        <p><span class="place">1</span><br>Ada</p> <p style="width: 400px">.</p>
        <button>Under</button><div class="foot" style="position: fixed; inset: 0"></div>""")
    assert page.evaluate(FIND_FAULTS) == [
        '"Assassiner" is broken',
        '"Wide" does not fit',
        "12 and 34 run together",
        "the rank 1 is not beside its name",
        '"Under" is covered',
        "it scrolls sideways",
        "the hand and the notes hide the board",
    ]
