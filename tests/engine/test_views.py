from citadels.engine import OPEN, SPECTATOR, Built, Place, SeenFact, TurnView, seen, view
from tests.engine.scenarios import Run


def played(script, *seats, **position):
    seats = [*seats, *[{}] * (4 - len(seats))]
    return Run({"seats": seats, "script": script.replace(", ", "\n"), **position}).to_end()


def last_seen(run, viewer):
    return seen(run.history[-1][0], viewer)


def character(board, name):
    return next(each for each in board.cast if each.id == name)


def test_only_the_seat_that_draws_sees_the_cards_and_the_offers():
    run = played("1 draw", {"characters": ["king"]}, deck=["manor", "docks", "temple"])
    drawn = ("cards", "gather", 1, Place("deck"), Place("drawn", 1), 2)
    assert last_seen(run, 1) == last_seen(run, OPEN) == (SeenFact(*drawn, ("manor", "docks")),)
    assert last_seen(run, 2) == last_seen(run, SPECTATOR) == (SeenFact(*drawn),)
    own, other = view(run.state, 1), view(run.state, 2)
    assert [str(offer) for offer in own.prompt.offers] == ["keep manor", "keep docks"]
    assert [(each.seat, each.drawn) for each in own.secrets] == [(1, ("manor", "docks"))]
    assert (other.prompt.kind, other.prompt.offers, other.deck) == ("keep", (), ())
    assert view(run.state, OPEN).deck == ("temple",)


def test_a_secret_vault_counts_only_in_its_holders_running_score():
    own = {"characters": ["king"], "hand": ["secret_vault"], "museum": ["manor"]}
    board = view(played("", own | {"city": ["museum+"]}).state, 1)
    assert (board.seats[0].points, board.secrets[0].points) == (6, 9)
    assert board.seats[0].city == (Built("museum", beautified=True, cost=5, cards_under=1),)


def test_a_monument_counts_twice_towards_the_city_size():
    board = view(played("", {"city": ["monument", "manor"]}).state, SPECTATOR)
    assert (board.seats[0].city_count, board.city_size) == (3, 7)


def test_running_points_follow_gold_cards_and_the_crown():
    city = ["imperial_treasury", "map_room", "statue"]
    run = played(
        "2 take_gold, 2 end, 2 draw, 2 end",
        {},
        {"characters": ["thief", "magician", "king"], "city": city},
        deck=["manor"],
    )
    assert [view(state, 0).seats[1].points for _, state in run.history] == [13, 15, 15, 16, 21]


def test_everyone_sees_what_the_magistrate_is_asked_about_but_not_which_warrant_is_signed():
    script = "1 warrant warlord king bishop, 1 take_gold, 1 end, 2 take_gold, 2 build temple"
    run = played(
        script, {"characters": ["magistrate"]}, {"characters": ["king"], "hand": ["temple"]}
    )
    board = view(run.state, 2)
    assert (board.prompt.seat, board.prompt.kind, board.prompt.district) == (1, "warrant", "temple")
    assert [each.id for each in board.cast if each.warranted] == ["king", "bishop", "warlord"]
    assert board.turn == TurnView("king", 2, gathered=True, builds_left=0)
    assert [view(run.state, seat).secrets[0].signed_warrant for seat in (1, 2)] == ["warlord", ""]


def test_a_turned_threat_is_public():
    script = "1 threaten bishop king, 1 take_gold, 1 end, 2 take_gold, 2 pass, 1 reveal"
    run = played(script, {"characters": ["blackmailer"]}, {"characters": ["king"]})
    assert [each.turned_threat for each in view(run.state, 0).cast if each.threatened] == [
        "decoy",
        "",
    ]


def test_the_spy_alone_sees_the_hand_and_everyone_its_matches():
    run = played("1 spy 2 noble", {"characters": ["spy"]}, {"hand": ["temple", "manor"]})
    looks = [last_seen(run, viewer)[0] for viewer in (1, 3)]
    assert [(look.count, look.detail, look.cards) for look in looks] == [
        (1, "noble", ("manor", "temple")),
        (1, "noble", ()),
    ]


def test_the_wizard_has_the_hand_before_him_until_he_takes():
    run = played("1 look 2, 1 take manor", {"characters": ["wizard"]}, {"hand": ["manor", "docks"]})
    shown = [view(state, 1).secrets[0].drawn for _, state in run.history]
    assert shown == [(), ("docks", "manor"), ()]


def test_the_witch_plays_the_turn_and_its_holder_stays_the_holder():
    script = "1 take_gold, 1 bewitch bishop, 2 take_gold"
    run = played(script, {"characters": ["witch"]}, {"characters": ["bishop"]})
    assert view(run.history[-2][1], 0).turn == TurnView("bishop", 2)
    board = view(run.state, 0)
    assert board.turn == TurnView("bishop", 1, gathered=True, builds_left=1)
    assert (character(board, "bishop").holder, character(board, "bishop").bewitched) == (2, True)
    assert [seat.shielded for seat in board.seats] == [True, False, False, False]


def test_a_killed_character_is_revealed_only_in_classic_unless_it_is_rank_4():
    def revealed(victim, edition):
        script = f"1 take_gold, 1 kill {victim}, 1 end"
        run = played(
            script, {"characters": ["assassin"]}, {"characters": [victim]}, edition=edition
        )
        return [(fact.seat, *fact.cards) for fact in last_seen(run, 0) if fact.kind == "revealed"]

    assert revealed("bishop", "2016") == []
    assert revealed("bishop", "classic") == [(2, "bishop")]
    assert revealed("king", "2016") == [(2, "king")]


def test_an_offer_shows_its_price_and_whether_it_ends_the_turn():
    seats = {"characters": ["warlord"], "hand": ["church"]}, {"city": ["manor"]}
    for edition in ("2016", "classic"):
        offers = view(played("1 take_gold", *seats, edition=edition).state, 1).prompt.offers
        assert [(str(offer), offer.price, offer.ends_turn) for offer in offers] == [
            ("build church", 2, False),
            ("destroy 2 manor", 2, edition == "classic"),
            ("end", 0, True),
        ]


def test_at_the_end_everything_is_open_and_the_score_is_broken_down():
    own = {"characters": ["king"], "hand": ["secret_vault"], "city": ["statue", "manor"]}
    state = played("1 take_gold, 1 end", own, round=100, deck=["temple"]).state
    board = view(state, SPECTATOR)
    assert board == view(state, 2) == view(state, OPEN)
    assert (board.phase, board.prompt, board.turn, board.deck) == ("over", None, None, ("temple",))
    assert [(line.cause, line.points) for line in board.result.scores[0].lines] == [
        ("districts", 6),
        ("statue", 5),
        ("secret_vault", 3),
    ]
