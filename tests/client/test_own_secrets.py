import pytest

from citadels.client import own_secrets
from citadels.engine import View
from citadels.services.presenting.structs import to_struct
from tests.client.tables import finished


async def test_a_seat_finds_its_own_secrets_until_after_the_end(client):
    game_id = (await finished(client, "Ada")).game_id
    updates = [u async for u in client.replay_game(game_id, perspective=2) if u.HasField("view")]
    assert updates[-1].view.secrets[0].seat == 1
    assert {own_secrets(update).seat for update in updates} == {2}
    views = [to_struct(update.view, View) for update in updates]
    assert {view.secrets_of(2).seat for view in views} == {2}
    with pytest.raises(LookupError, match="secrets of seat 1"):
        views[0].secrets_of(1)
    assert own_secrets((await client.get_game(game_id, perspective="spectator")).update) is None
