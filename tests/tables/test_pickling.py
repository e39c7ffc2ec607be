import pickle
from itertools import pairwise

from citadels import engine
from citadels.tables.change import Change
from citadels.tables.play import make_move
from tests.tables.tables import sample


def test_a_table_pickles_and_plays_on_alike():
    history = sample()
    for table, following in list(pairwise(history))[::9]:
        copied = pickle.loads(pickle.dumps(table))
        assert copied == table
        if isinstance(table.state, engine.State) and hasattr(following.event, "mover"):
            change = Change(copied, following.at)
            make_move(change, following.event.play.move, following.event.mover, following.event.bot)
            assert change.table == following
