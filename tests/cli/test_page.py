"""The commands that docs/command-line.md shows."""

import json

from tests.examples.pages import blocks

PAGE = "docs/command-line.md"


def test_every_command_on_the_page_succeeds(citadels, home, server, ended):
    (position,) = blocks(PAGE, "toml", server)
    (home / "position.toml").write_text(position)
    for line in "".join(blocks(PAGE, "sh", server)).replace("GAME", ended.game_id).splitlines():
        pipeline, _, file = line.partition(" > ")
        piped = ""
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
