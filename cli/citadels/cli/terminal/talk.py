"""Table talk in a terminal."""

from citadels.cli.terminal.keyboard import Keyboard
from citadels.cli.terminal.screen import Screen, say
from citadels.client import Client
from citadels.v1.chat_pb2 import CHAT_ROOM_SPECTATORS, ChatMessage
from citadels.v1.table_pb2 import Game


def show_message(message: ChatMessage, game: Game, screen: Screen) -> None:
    """Its mark sets it apart from the game's own log, which a player could imitate."""
    labels = {seat.player_id: seat.label for seat in game.seats}
    name = labels.get(message.player_id) or message.name
    if message.program:
        name += f" ({screen.words['program']})"
    if message.room == CHAT_ROOM_SPECTATORS:
        name = screen.words["spectator"].format(name=name)
    if message.moderator:  # in front of the sign, where no name can stand
        say(f"★ {screen.words['moderator']} » {name}: {message.text}", "yellow", hang=2)
    else:
        say(f"» {name}: {message.text}", "cyan", hang=2)


class TerminalChat:
    """What a person at a table says, and whom that person mutes."""

    def __init__(self, client: Client, screen: Screen, keyboard: Keyboard) -> None:
        self._client = client
        self._screen = screen
        self._keyboard = keyboard

    async def hear(self, message: ChatMessage, game: Game) -> None:
        async with self._keyboard.aside():
            show_message(message, game, self._screen)

    async def silence(self, game: Game, number: int, verb: str) -> None:
        """Does `mute`, `block`, `unmute` or `unblock` to the player in a seat."""
        words, undo = self._screen.words, verb.startswith("un")
        seat = next((seat for seat in game.seats if seat.seat == number and seat.player_id), None)
        if seat is None:
            say(words["no_player_in_seat"].format(seat=number), "red")
        elif verb.endswith("mute"):
            await self._client.mute_player(seat.player_id, unmute=undo)
            say(words["unmuted" if undo else "muted"].format(name=seat.label))
        else:
            await self._client.block_player(seat.player_id, unblock=undo)
            say(words["unblocked" if undo else "blocked"].format(name=seat.label))
