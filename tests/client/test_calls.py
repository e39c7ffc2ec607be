import pickle
import re
import subprocess
import sys

import pytest
from grpc import StatusCode

from citadels.client import CitadelsError, Client
from citadels.v1.setup_pb2 import Position, SeatPosition, Setup
from citadels.v1.table_pb2 import END_REASON_CANCELLED, GAME_STATE_OPEN, TableOptions
from tests.client.tables import against_a_bot, finished
from tests.services.callers import METHODS


def test_every_call_of_the_api_is_a_method():
    calls = {re.sub("(?<=.)([A-Z])", r"_\1", name).lower() for name in METHODS}
    others = {"play", "token", "close", "dossier"}
    assert {name for name in dir(Client) if name[0] != "_"} == calls | others


def test_importing_it_loads_no_rules_or_server():
    program = "import sys, citadels.client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {name.split(".")[1] for name in loaded if "citadels." in name} == {"client", "v1"}


async def test_a_refusal_has_its_code_reason_and_sentence(client):
    update = await against_a_bot(client)
    with pytest.raises(CitadelsError, match=r'^There is no character "kin"') as refused:
        await client.make_move(update, "pick kin")
    error = pickle.loads(pickle.dumps(refused.value))
    assert (error.code, error.reason) == (StatusCode.INVALID_ARGUMENT, "UNKNOWN_CARD")
    assert error.message == str(refused.value)


async def test_checking_a_move_says_why_it_is_not_on_offer_and_makes_none(client):
    update = await against_a_bot(client)
    await client.check_move(update, update.view.prompt.offers[0].notation)
    with pytest.raises(CitadelsError, match='"end" is not on offer'):
        await client.check_move(update, "end")
    assert (await client.get_game(update.game_id)).update.revision == update.revision


@pytest.mark.parametrize("token", ["wrong", "naïve", "two\nlines"])
async def test_a_bad_token_is_refused(server, token):
    async with Client(server.address, token=token) as client:
        with pytest.raises(CitadelsError) as refused:
            await client.get_player()
    assert refused.value.reason == "TOKEN_INVALID"


async def test_a_request_that_grpc_itself_refuses_is_too_large(client):
    await client.create_player("Ada")
    with pytest.raises(CitadelsError) as refused:
        await client.import_game(bytes(20 << 20))
    assert (refused.value.code, refused.value.reason) == (
        StatusCode.RESOURCE_EXHAUSTED,
        "TOO_LARGE",
    )


async def test_the_client_follows_its_player_through_a_new_name_and_token(client):
    player = await client.create_player("Ada")
    first_token = client.token
    await client.rename_player("Bea")
    assert await client.replace_token() == client.token != first_token
    again = await client.get_player()
    assert (again.id, again.name) == (player.id, "Bea")
    await client.erase_player()
    assert client.token == ""


async def test_a_host_arranges_a_private_table(client, server):
    await client.create_player("Ada")
    created = await client.create_game(Setup(seats=4), TableOptions(private=True))
    game_id = created.game.id
    async with Client(server.address) as guest:
        await guest.create_player("Bea")
        assert (await guest.join_game(invite_code=created.invite_code, seat=3)).seat == 3
    assert (await client.add_bot(game_id, "random", seat=4)).seats[3].bot == "random"
    assert (await client.clear_seat(game_id, 3)).seats[2].player_id == ""
    await client.start_game(game_id, fill_with_bots=True, crown=1)
    assert (await client.get_game(game_id)).update.view.crown == 1
    assert (await client.cancel_game(game_id)).end_reason == END_REASON_CANCELLED


async def test_a_list_runs_over_pages(client):
    await client.create_player("Ada")
    made = [(await client.create_game()).game.id for _ in range(23)]
    listed = [game.id async for game in client.list_games(GAME_STATE_OPEN, mine=True)]
    assert sorted(listed) == sorted(made)


@pytest.mark.parametrize("form", ["move", "notation"])
async def test_items_fill_the_blank_of_either_form(client, form):
    await client.create_player("Ada")
    magician = SeatPosition(characters=["magician"], hand=["manor", "temple"])
    position = Position(seats=[magician, SeatPosition()], deck=["castle"])
    options = TableOptions(bots=["greedy"], start_when_full=True)
    game = (await client.create_game(position, options)).game
    update = (await client.get_game(game.id)).update
    (offer,) = [offer for offer in update.view.prompt.offers if offer.HasField("blank")]
    made = await client.make_move(update, getattr(offer, form), ["temple"])
    assert sorted(made.view.secrets[0].hand) == ["castle", "manor"]
    assert not offer.move.items


async def test_the_language_reaches_the_catalogue_and_the_game(server):
    async with Client(server.address, language="fr-CA") as client:
        assert (await client.get_catalog()).language == "fr"
        update = await against_a_bot(client)
        assert "personnage" in update.view.prompt.text
        made = await client.make_move(update, update.view.prompt.offers[0].move)
        assert "choisit" in made.facts[0].text


async def test_an_ended_game_is_seen_copied_forked_and_played_again(client):
    last = await finished(client)
    for perspective, seats in (None, [1]), (2, [2]), ("spectator", []), ("open", [1, 2]):
        seen = await client.get_game(last.game_id, revision=9, perspective=perspective)
        assert [secrets.seat for secrets in seen.update.view.secrets] == seats
    copy = await client.import_game(await client.export_game(last.game_id), private=True)
    copied = await client.get_game(invite_code=copy.invite_code)
    assert copied.update.view.result == last.view.result
    assert (await client.fork_game(last.game_id, revision=9)).game.forked_from.revision == 9
    assert (await client.rematch_game(last.game_id)).game.rematch_of == last.game_id
