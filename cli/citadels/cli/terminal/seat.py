"""A person at a table: the game's updates come in, and typed lines go out."""

import asyncio
import sys
from contextlib import aclosing
from typing import Any

from citadels.cli.terminal.keyboard import Keyboard, is_interactive
from citadels.cli.terminal.menu import Menu
from citadels.cli.terminal.screen import Screen, draw, say
from citadels.client import CitadelsError, Client
from citadels.v1.table_pb2 import GAME_STATE_ENDED, GAME_STATE_OPEN, GAME_STATE_RUNNING, Update

_HELP = """\
Answer with a move's number, or with its words, such as: build town hall
  board    show the board           rules    explain the cards in play
  quit     go, and keep your seat   leave    go, and give the seat to a bot
  back     take your seat back from a bot
For the host:
  start    start now, with bots in the free seats
  kick N   free seat N              cancel   call the game off"""


def is_held(update: Update) -> bool:
    """Whether a bot holds the viewer's seat."""
    return bool(update.seat and update.game.seats[update.seat - 1].bot)


class Seat:
    """One sitting at a game."""

    def __init__(self, client: Client, screen: Screen) -> None:
        self._client = client
        self._screen = screen
        self._keyboard = Keyboard()
        self._update = Update()
        self._menu: Menu | None = None
        self._asked = 0
        self._answered = 0
        self._sitting = True

    async def play(self, game_id: str, invite_code: str) -> Update:
        """Goes on until the game ends or the person goes, and returns the last update seen."""
        async with aclosing(self._client.watch_game(game_id, invite_code=invite_code)) as updates:
            while self._sitting and self._update.game.state != GAME_STATE_ENDED:
                arrival = asyncio.ensure_future(anext(updates))
                try:
                    await self._listen_until(arrival)
                    if self._sitting:
                        self._show(await arrival)
                finally:
                    arrival.cancel()
                    await asyncio.gather(arrival, return_exceptions=True)
        return self._update

    async def _listen_until(self, arrival: asyncio.Future[Update]) -> None:
        while self._sitting and not arrival.done() and self._wants_a_line():
            prompted = self._menu is not None or sys.stdout.isatty()
            print("> " * prompted, end="", flush=True)
            line = self._keyboard.next_line()
            either: list[asyncio.Future[Any]] = [arrival, line]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if line.done():
                await self._obey(await self._keyboard.take())
            elif prompted:
                print("\r  \r" if sys.stdout.isatty() else "\n", end="", flush=True)

    def _wants_a_line(self) -> bool:
        """A person may type at any time. A script's lines wait for the prompts that they answer."""
        if self._update.revision <= self._answered:
            return False
        return is_interactive() or self._menu is not None

    def _show(self, update: Update) -> None:
        before, self._update = self._update, update
        prompt, screen = update.view.prompt, self._screen
        screen.log(update)
        if not prompt.offers:
            self._menu = None
            if update.view.round != before.view.round or update.game.state != GAME_STATE_RUNNING:
                screen.table(update)
            if is_held(update) and not is_held(before):
                say("A bot holds your seat. Type `back` to take it again.", "bold red")
        elif update.revision > self._answered and (
            prompt.revision != self._asked or not self._menu
        ):
            board = screen.board(update)
            same_turn = before.view.turn.character == update.view.turn.character
            draw(board.purse() if before.view.prompt.offers and same_turn else board)
            self._asked, self._menu = prompt.revision, Menu(prompt, board.cards)
            self._menu.show()

    async def _obey(self, line: str | None) -> None:
        try:
            await self._do("quit" if line is None else line)
        except CitadelsError as error:
            if error.reason in ("UNREACHABLE", "TOKEN_INVALID"):
                raise
            say(error.message, "red")

    async def _do(self, line: str) -> None:
        client, update = self._client, self._update
        match line.lower().split():
            case ["quit" | "q"]:
                self._sitting = False
            case ["leave"]:
                await client.leave_game(update.game_id)
                self._sitting = False
            case ["help" | "?"]:
                draw(_HELP)
            case ["board"]:
                self._screen.table(update)
                if self._menu:
                    self._menu.show()
            case ["rules"] if update.game.state != GAME_STATE_OPEN:
                in_play = [*(card.id for card in update.view.cast), *update.view.uniques]
                draw(self._screen.board(update).cards.rules(in_play))
            case ["back"]:
                await client.join_game(update.game_id)
            case ["start"]:
                await client.start_game(update.game_id, fill_with_bots=True)
            case ["kick", seat] if seat.isdecimal() and len(seat) < 5:
                await client.clear_seat(update.game_id, int(seat))
            case ["cancel"]:
                await client.cancel_game(update.game_id)
            case _ if self._menu:
                if (answer := self._menu.read(line)) is not None:
                    made = await client.make_move(update, answer)
                    self._answered, self._menu = made.revision - 1, None
            case [_, *_]:
                say("It is not your move. Type `help` for what you can do.", "red")
