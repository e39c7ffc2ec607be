"""How a feature declares itself to a node and to the operator's commands."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType

from citadels.eventstore import Database, Projection, StreamKind
from citadels.services.runtime.findings import Inspection
from citadels.services.runtime.parts import Parts
from citadels.services.runtime.upgrade_steps import UpgradeStep

# Folds the stream that has this id, and raises if it cannot. With True, it also rewrites the rows
# that are derived from the stream.
Check = Callable[[Database, str, bool], Awaitable[None]]


@dataclass(frozen=True, eq=False)
class Feature:
    """Each feature's folder has one, in `feature.py`."""

    # Builds the parts that need more than other parts, and starts loops, jobs and subscriptions.
    start: Callable[[Parts], None] | None = None
    schema: ModuleType | None = None  # the module that declares its tables
    projections: Sequence[Projection] = ()  # those that write tables
    upgrade_steps: Mapping[str, UpgradeStep] = field(default_factory=dict)
    streams: Mapping[StreamKind, Check] = field(default_factory=dict)
    findings: Sequence[Inspection] = ()  # its lines in `citadels status`
