"""Reading an update."""

from citadels.v1.board_pb2 import Secrets
from citadels.v1.table_pb2 import Update


def own_secrets(update: Update) -> Secrets | None:
    """The hand and characters of the seat that the update is for, also after the end.

    None before the start, for a spectator, and for the open perspective.
    """
    return next((secrets for secrets in update.view.secrets if secrets.seat == update.seat), None)
