import io
import json
import zipfile

from citadels.client import Client
from citadels.eventstore import Unavailable
from citadels.services.export import player_data, zipping
from citadels.tables.verify import verified
from tests.postgres import sql
from tests.services.callers import refused
from tests.services.stages import duel, lobby


async def exported(player, **fields):
    parts = [part async for part in player.ExportPlayer(**fields)]
    archive = zipfile.ZipFile(io.BytesIO(b"".join(part.chunk for part in parts)))
    return {name: archive.read(name) for name in archive.namelist()}


def rows(file):
    return [json.loads(line) for line in file.splitlines()]


async def aborted(host, **options):
    made = await host.CreateGame(
        setup={"seats": 2}, options={"bots": ["greedy"], "start_when_full": True, **options}
    )
    await host.CancelGame(game_id=made.game.id)
    return made


async def test_an_export_has_the_players_data_and_nobody_elses_secrets(
    ann, ben, database_url, monkeypatch
):
    monkeypatch.setattr(player_data, "_ROWS", 2)
    monkeypatch.setattr(player_data, "_GAMES", 2)
    await ann.Register(username="annette", password="correct horse")
    await ben.Register(username="benedict", password="battery staple")
    private = await aborted(ann, private=True)
    theirs = await ben.ExportGame(game_id=(await aborted(ben)).game.id)
    imported = (await ann.ImportGame(record=theirs.record)).game.id
    running, waiting = await duel(ann, ben), await lobby(ann)
    said = ["Zoë", '"小明"\\', "third", "fourth"]
    for text in said:
        await ann.Say(game_id=running, text=text)
    await ben.Say(game_id=running, text="Ben's own words")

    files = await exported(ann, language="fr")
    assert files["README.txt"].startswith(b"Voici")
    [own] = rows(files["data/players.jsonl"])
    assert (own["id"], own["name"], own["username"]) == (ann.id, "Ann", "annette")
    assert sorted(row["text"] for row in rows(files["data/chat_messages.jsonl"])) == sorted(said)
    assert {row["id"]: row["state"] for row in rows(files["games.jsonl"])} == {
        private.game.id: "ended",
        imported: "ended",
        running: "running",
        waiting: "open",
    }
    records = {name: file for name, file in files.items() if name.startswith("records/")}
    assert records == {
        f"records/{game_id}.jsonl": (await ann.ExportGame(game_id=game_id)).record
        for game_id in (private.game.id, imported)
    }
    assert all(verified(record).history[-1].ended for record in records.values())
    everything = b"".join(files.values()).decode()
    [(seed,)] = sql(
        database_url,
        "SELECT payload->>'seed' FROM events WHERE game_id = %s AND revision = 1",
        [running],
    )
    for secret in "benedict", "Ben's own", "argon2", "\\\\x", ann.token, ben.id, seed:
        assert secret not in everything


async def test_a_damaged_game_is_named_and_spoils_no_other(ann, database_url):
    sound, damaged = [(await aborted(ann)).game.id for _ in range(2)]
    sql(
        database_url,
        "SET citadels.pruning = 'on';"
        f" DELETE FROM events WHERE game_id = '{damaged}' AND revision = 2",
    )
    assert {f"records/{sound}.jsonl", f"records/{damaged}.txt"} <= set(await exported(ann))


async def test_exports_are_limited_for_each_player(node):
    async with node(limits={"exports_per_player": 1}) as anyone:
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        await exported(ann)
        with refused("RATE_LIMITED", "copies of a player's data"):
            await exported(ann)
        await exported(ben)


async def test_a_zip_file_is_sent_before_its_later_files_are_read():
    read = []

    async def pieces():
        yield bytes(100)

    async def files():
        for number in range(100):
            read.append(number)
            yield str(number), pieces()

    chunks = zipping.zipped(files(), player_data._time(1_700_000_000_000))
    assert (await anext(chunks)).startswith(b"PK")
    assert read == [0]
    await chunks.aclose()


async def test_the_client_starts_the_file_again_after_an_outage(anyone, ann, monkeypatch):
    whole, failures = player_data.PlayerData._games, [Unavailable("gone")]

    def failing(self, player):
        if failures:
            raise failures.pop()
        return whole(self, player)

    monkeypatch.setattr(player_data.PlayerData, "_games", failing)
    async with Client(anyone.node.address, token=ann.token) as client:
        await client.export_player(file := io.BytesIO())
    assert not failures
    assert zipfile.ZipFile(file).infolist()[0].header_offset == 0
