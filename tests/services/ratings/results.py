"""What the tests of ratings share."""

from benchmarks.results import all_counted, enter
from citadels.tables.table import Occupant
from tests.postgres import sql
from tests.services.stages import RATED

__all__ = ["GREEDY", "RANDOM", "RATED", "all_counted", "enter", "register"]

GREEDY, RANDOM = Occupant(bot="greedy"), Occupant(bot="random")


def register(url, *players):
    """Gives them usernames, without the cost of hashing passwords."""
    sql(
        url, "UPDATE players SET username = id, username_key = id WHERE id = ANY (%s)", [[*players]]
    )
