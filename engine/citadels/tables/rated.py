"""Which tables can be rated."""

from citadels.tables.events import Created
from citadels.tables.refusal import Refusal


def check_rated(created: Created) -> None:
    """Refuses a rated table at which somebody could know the deal, or stall to dodge a loss."""
    if not created.rated:
        return
    if created.position or created.fork or created.chosen_seed:
        raise Refusal("BAD_REQUEST", "rated_known_deal")
    if created.options.time_limit is None:
        raise Refusal("BAD_REQUEST", "rated_needs_clock")
