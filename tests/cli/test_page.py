"""The commands that the players' pages show."""

import json

import pytest

from tests.examples.pages import blocks


@pytest.mark.parametrize("page", ["docs/playing.md", "docs/records.md"])
def test_every_command_on_the_page_succeeds(citadels, home, server, ended, page):
    (position,) = blocks("docs/engine.md", "toml", server)
    (home / "position.toml").write_text(position)
    for line in "".join(blocks(page, "sh", server)).replace("GAME", ended.game_id).splitlines():
        pipeline, _, file = line.partition(" > ")
        piped = "correct horse\n" if " register " in line else ""
        for command in pipeline.split(" | "):
            outcome = citadels(command.removeprefix("citadels "), piped)
            assert (outcome.status, outcome.err) == (0, ""), line
            piped = outcome.out
        assert piped, line
        if file:
            (home / file).write_text(piped)


def test_an_exported_record_is_imported_as_the_same_game(citadels, ended):
    record = citadels(f"export {ended.game_id}").out
    imported = citadels("import - --private", record)
    code = imported.err.split()[-1].rstrip(".")
    copy, original = (
        json.loads(citadels(f"watch {game} --json").out) for game in (code, ended.game_id)
    )
    assert copy["gameId"] == imported.out.strip() != ended.game_id
    assert copy["view"] == original["view"]
