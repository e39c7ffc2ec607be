"""Nothing. Release 1.0 made the service's tables here, and its databases name this revision."""

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    pass
