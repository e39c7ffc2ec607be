import json
import re

LAST_ROUND = """
[[seats]]
characters = ["king"]
gold = 3
hand = ["palace"]
city = ["manor", "castle", "temple", "tavern", "market", "prison"]
[[seats]]
characters = ["merchant"]
gold = 3
hand = ["church"]
city = ["manor", "castle", "temple", "tavern", "market", "prison"]
[[seats]]
[[seats]]
"""


def test_a_hint_is_ignored_and_the_game_and_its_record_get_the_same_review(citadels, home):
    (home / "last.toml").write_text(LAST_ROUND)
    played = citadels("play --position last.toml --name Ada --seed s", "take_gold\nhint\nend\n")
    assert re.search(r"Hint: .*\(type: (build palace|income)\)\n.*(first|points)", played.out), (
        played.out
    )
    game = re.search(r"citadels review (\w+)", played.out)[1]

    report = citadels(f"review {game}")
    assert 'Ada chose "End' in report.out
    assert "Ada: mistakes in 1 of 2 decisions. Accuracy: 50%." in report.out
    assert "the city is completed first" in report.out
    (home / "game.jsonl").write_text(record := citadels(f"export {game}").out)
    assert citadels("review game.jsonl") == report

    lines = citadels(f"review {game} --seat 1 --json")
    gathered, ended = map(json.loads, lines.out.splitlines())
    assert (gathered["played"], ended["played"]) == ("take_gold", "end")
    assert [*ended] == [
        "revision",
        "seat",
        "played",
        "best",
        "win_chance",
        "loss",
        "mistake",
        "already_lost",
        "reason",
    ]
    assert 0 <= ended["win_chance"] < ended["loss"] <= 1
    assert citadels("review - --seat 1 --json", record) == lines
    assert "only 4 seats" in citadels(f"review {game} --seat 5").err
    assert "Chances: Ada 0%, Bot Berta 100%" in citadels(f"watch {game} --chances").out
