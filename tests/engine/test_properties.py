import pytest

from tests.engine.playouts import TABLES
from tests.engine.properties import check_game


@pytest.mark.parametrize("number", range(2 * len(TABLES)))
def test_a_random_game_keeps_every_property(number):
    counts = check_game(number, closely=0.2)
    assert min(counts["offers accepted"], counts["moves refused"], counts["twin moves"]) > 0
