"""How a feature declares itself to a node and to the operator's commands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType

from citadels.eventstore import Projection
from citadels.services.runtime.parts import Parts


@dataclass(frozen=True, eq=False)
class Feature:
    """Each feature's folder has one, in `feature.py`.

    `start` builds the parts that need more than other parts, and starts the feature's loops, jobs
    and subscriptions. `schema` is the module that declares its tables. `projections` are those
    that write tables: nodes run them, and `db rebuild` knows them.
    """

    start: Callable[[Parts], None]
    schema: ModuleType | None = None
    projections: Sequence[Projection] = ()
