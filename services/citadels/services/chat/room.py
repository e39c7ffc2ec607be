"""A game's messages at one moment, and the changes that bring a screen up to date with them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from citadels.services.chat.rows import Message
from citadels.services.players.directory import Identity, PlayerNames

_PIECE_BYTES = 16_000  # in one change, which is all that a stream holds if it is not read
_OVERHEAD_BYTES = 100  # of a message, besides its text
_SHARED_CHANGES = 100


class Audience(NamedTuple):
    """All who may read the same messages."""

    hears_spectators: bool
    muted: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False, slots=True)
class Shown:
    """A stream's cursor: the messages on its screen. Streams that are in step share one."""

    labels: tuple[tuple[str, str, bool, bool], ...]  # each id, with its speaker's name and marks


NOTHING = Shown(())


@dataclass(frozen=True, eq=False)
class RoomChange:
    added: list[Message]
    removed: list[str]
    names: PlayerNames
    shown: Shown  # afterwards
    more: bool  # whether another change must follow


class Room:
    """It never changes, so all the streams with the same cursor can share the next change."""

    def __init__(self, messages: Collection[Message], speakers: Collection[Identity]) -> None:
        self.messages = {message.id: message for message in messages}
        self.identities = speakers  # the directory reports changes only to those that are held
        self.names = names = PlayerNames(speakers)
        self.speakers = frozenset(names)
        self._labels = {
            one.id: (
                one.id,
                names[one.player],
                one.player in names.programs,
                one.player in names.moderators,
            )
            for one in messages
        }
        self._whole: dict[Audience, Shown] = {}
        self._changes: dict[tuple[Shown, Audience], RoomChange | None] = {}

    def heard_by(self, audience: Audience) -> list[Message]:
        return [
            message
            for message in self.messages.values()
            if (audience.hears_spectators or not message.spectators)
            and message.player not in audience.muted
        ]

    def change(self, shown: Shown, audience: Audience) -> RoomChange | None:
        """The next change for a screen. None if it is up to date."""
        if (shown, audience) not in self._changes:
            if len(self._changes) == _SHARED_CHANGES:
                self._changes.clear()
            self._changes[shown, audience] = self._change(shown, audience)
        return self._changes[shown, audience]

    def _change(self, shown: Shown, audience: Audience) -> RoomChange | None:
        heard = {message.id: self._labels[message.id] for message in self.heard_by(audience)}
        removed = sorted(label[0] for label in shown.labels if label[0] not in heard)
        labels = {label[0]: label for label in shown.labels if label[0] in heard}
        added, size = [], 0
        for message_id, label in heard.items():
            if labels.get(message_id) != label and size < _PIECE_BYTES:
                added.append(message := self.messages[message_id])
                labels[message_id] = label
                size += len(message.text.encode()) + _OVERHEAD_BYTES
        if not (added or removed):
            return None
        after, more = Shown(tuple(labels.values())), labels != heard
        if not more:
            after = self._whole.setdefault(audience, after)
        return RoomChange(added, removed, self.names, after, more)
