"""Gives the games of an earlier release the lists and feed entries that this one would write."""

from collections.abc import Sequence

from sqlalchemy import Connection

from citadels.eventstore import bulk
from citadels.services.games import lists, milestones
from citadels.services.runtime.logs import log_fault
from citadels.services.runtime.upgrade_steps import UpgradeStep
from citadels.tables import events
from citadels.tables.table import Table, evolve


def _derive_again(connection: Connection, game_ids: Sequence[str]) -> None:
    derived = []
    for game_id, stored in bulk.read_games(connection, game_ids):
        try:
            last, tables = None, list[Table]()
            for _, at, version, payload in stored:
                last = evolve(last, events.decode(version, bytes(payload)), at)
                if not tables or last.outline is not tables[-1].outline:  # as at any milestone
                    tables.append(last)
            if last is None or last.revision != stored[-1][0]:
                raise ValueError("an event is missing")
            reached = milestones.reached(None, tables)
            derived.append(bulk.Derived(game_id, last.revision, lists.listing(last), reached))
        except Exception as error:  # one damaged game must not stop an upgrade
            log_fault("game unreadable", error, game=game_id)
    bulk.rewrite_games(connection, derived)


DERIVE_AGAIN = UpgradeStep(_derive_again, in_order=False)
