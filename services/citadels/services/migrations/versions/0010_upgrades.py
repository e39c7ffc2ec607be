"""The work that an upgrade has left, starting with every game's lists and feed entries."""

from alembic import op

from citadels.services.migrations import ask_for_step

revision = "0010"
down_revision = "0009"

BATCHES = """
CREATE TABLE upgrade_batches (
    id   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    step text   NOT NULL,
    ids  text[] NOT NULL
)
"""


def upgrade() -> None:
    op.execute(BATCHES)
    ask_for_step("games", "SELECT game_id FROM games WHERE strpos(game_id, ':') = 0")
