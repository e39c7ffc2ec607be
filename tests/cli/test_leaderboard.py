import json

from tests.services.ratings.site import NAMES, ranked_server  # noqa: F401


def test_the_leaderboard_and_a_profile_from_it(citadels, ranked_server, monkeypatch):  # noqa: F811
    monkeypatch.setenv("CITADELS_SERVER", ranked_server.address)
    entries = list(map(json.loads, citadels("leaderboard --limit 0 --json").out.splitlines()))
    assert [entry["rank"] for entry in entries] == list(range(1, len(NAMES) + 6))
    best = entries[1]["profile"]
    assert entries[0]["profile"]["bot"] == "hard"

    heading, _, first, *rest = citadels("leaderboard --limit 27").out.splitlines()
    assert heading.split() == ["Rank", "Rating", "Rated", "Wins", "Id", "Name"]
    assert first.split()[:2] == ["2", f"{best['rating']:.0f}"]
    assert first.endswith(NAMES[0])
    assert sum("greedy (bot)" in line for line in rest) == 1
    assert sum("(program)" in line for line in rest) == 1
    assert len(citadels("leaderboard --limit 2").out.splitlines()) == 3

    rows = [line.split() for line in citadels(f"profile {best['playerId']}").out.splitlines()]
    assert ["King", "72", "36", "36"] in rows
    assert ["8", "36", "36"] in rows
    assert ["Games", "Ahead", "Behind", "Id", "Opponent"] in rows
    assert json.loads(citadels("profile greedy --json").out)["games"] == 9
    assert "no such player" in citadels("profile nobody").err
    assert "You have no player on" in citadels("profile").err
