"""A game's updates without the moves that are taken back."""

from citadels.v1.table_pb2 import MOVER_PLAYER, Update


class LineOfPlay:
    """Holds a rival's moves back until the prompt has left that seat, so none needs unlearning."""

    def __init__(self) -> None:
        self._held: list[Update] = []

    def add(self, update: Update) -> list[Update]:
        """Takes a game's next update, and returns those that now stand for good, in order."""
        action, asked = update.action, update.view.prompt.seat
        if action.undone_revision:
            self._held = [one for one in self._held if one.revision < action.undone_revision]
            return []
        self._held.append(update)
        first = self._held[0].action
        if first.mover == MOVER_PLAYER and first.seat == asked != update.seat:
            return []
        standing, self._held = self._held, []
        return standing
