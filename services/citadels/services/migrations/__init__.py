"""The history of the service's own tables, which stand beside the event store's.

To add a migration, copy the newest file in `versions`, and raise the number in its name, its
`revision` and its `down_revision` by one. Nodes of the last release must work on the result.
"""

from pathlib import Path

from citadels.eventstore import Chain

SERVICE_TABLES = Chain(Path(__file__).with_name("versions"), "citadels_services_version")
