"""A person at a table: the game's updates come in, and typed lines go out."""

import asyncio
import sys
from contextlib import aclosing
from datetime import timedelta
from typing import Any

from citadels.cli.terminal.completion import complete
from citadels.cli.terminal.invitees import player_id
from citadels.cli.terminal.keyboard import Keyboard, is_interactive
from citadels.cli.terminal.menu import Menu
from citadels.cli.terminal.screen import Screen, draw, say
from citadels.cli.terminal.talk import TerminalChat
from citadels.client import CitadelsError, Client
from citadels.v1.table_pb2 import GAME_STATE_ENDED, GAME_STATE_RUNNING, Update

_USAGES = (
    *("board", "rules [CARD]", "log [N]", "hint", "undo", "say TEXT", "mute N", "unmute N"),
    *("block N", "unblock N"),
    *("quit", "leave", "back", "resign", "claim"),
    *("start", "invite PLAYER", "kick N", "bar N", "replace N", "cancel"),
)


def is_held(update: Update) -> bool:
    """Whether a bot holds the viewer's seat."""
    return bool(update.seat and update.game.seats[update.seat - 1].bot)


def has_resigned(update: Update) -> bool:
    return bool(update.seat and update.game.seats[update.seat - 1].resigned)


class Sitting:
    """One sitting at a game."""

    def __init__(self, client: Client, screen: Screen, game_id: str, invite_code: str) -> None:
        self._client = client
        self._game_id = game_id
        self._invite_code = invite_code
        self._screen = screen
        self._keyboard = Keyboard(self._complete)
        self._talk = TerminalChat(client, screen, self._keyboard)
        self._update = Update()
        self._menu: Menu | None = None
        self._asked = 0
        self._answered = 0
        self._sitting = True

    async def play(self) -> Update:
        """Goes on until the game ends or the person goes, and returns the last update seen."""
        updates = self._client.watch_game(
            self._game_id,
            invite_code=self._invite_code,
            on_restart=self._restart,
            on_chat=lambda message: self._talk.hear(message, self._update.game),
        )
        async with aclosing(updates), aclosing(self._keyboard):
            while self._sitting and self._update.game.state != GAME_STATE_ENDED:
                arrival = asyncio.ensure_future(anext(updates))
                try:
                    await self._listen_until(arrival)
                    if self._sitting:
                        update = await arrival
                        async with self._keyboard.aside():
                            self._show(update)
                finally:
                    arrival.cancel()
                    await asyncio.gather(arrival, return_exceptions=True)
        return self._update

    def _restart(self) -> None:
        """The game has gone back, so the same revisions may ask and be answered again."""
        self._menu, self._asked, self._answered = None, 0, 0

    async def _listen_until(self, arrival: asyncio.Future[Update]) -> None:
        while self._sitting and not arrival.done() and self._wants_a_line():
            prompted = self._menu is not None or sys.stdout.isatty()
            line = self._keyboard.next_line("> " * prompted)
            either: list[asyncio.Future[Any]] = [arrival, line]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if line.done():
                await self._obey(await self._keyboard.take())

    def _complete(self, before: list[str], start: str) -> list[str]:
        return complete(before, start, self._menu, self._screen.board(self._update).cards)

    def _wants_a_line(self) -> bool:
        """A person may type at any time. A script's lines wait for the prompts that they answer."""
        if self._update.revision <= self._answered:
            return False
        return is_interactive() or self._menu is not None

    def _show(self, update: Update) -> None:
        before, self._update = self._update, update
        prompt, screen = update.view.prompt, self._screen
        screen.log(update)
        if update.game.claim_seat == update.seat != before.game.claim_seat and update.seat:
            wait = timedelta(seconds=max(0, update.game.claim_time.seconds - update.time.seconds))
            say(screen.words["claim_later" if wait else "claim_now"].format(time=wait), "bold")
        if not prompt.offers:
            self._menu = None
            if update.view.round != before.view.round or update.game.state != GAME_STATE_RUNNING:
                screen.table(update)
            if is_held(update) and not (is_held(before) or has_resigned(update)):
                say(screen.words["held"], "bold red")
        elif update.revision > self._answered and (
            prompt.revision != self._asked or not self._menu
        ):
            board = screen.board(update)
            same_turn = before.view.turn.character == update.view.turn.character
            draw(board.purse() if before.view.prompt.offers and same_turn else board)
            self._asked, self._menu = prompt.revision, Menu(prompt, board.cards, screen.words)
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
                at_stake = update.game.rated and update.game.state == GAME_STATE_RUNNING
                if not at_stake or is_held(update) or await self._confirms("sure_to_leave"):
                    await client.leave_game(update.game_id)
                    self._sitting = False
            case ["resign"]:
                if await self._confirms("sure_to_resign"):
                    await client.resign(update.game_id)
                    await self._go()
            case ["claim"]:
                await client.claim_win(update.game_id)
                await self._go()
            case ["help" | "?"]:
                self._help()
            case ["board"]:
                self._screen.table(update)
                self._ask_again()
            case ["rules", *name]:
                self._rules(" ".join(name))
            case ["log"]:
                await self._log(None)
            case ["log", number] if number.isdecimal() and len(number) < 5:
                await self._log(int(number))
            case ["say", _, *_]:
                await client.say(update.game_id, line.split(maxsplit=1)[1])
            case ["mute" | "unmute" | "block" | "unblock" as verb, seat] if (
                seat.isdecimal() and len(seat) < 5
            ):
                await self._talk.silence(update.game, int(seat), verb)
            case ["hint"] if self._menu:
                advice = await client.get_hint(update)
                best, hint = advice.best, self._screen.words["hint"]
                say(hint.format(label=best.label, notation=best.notation), "cyan")
                say(advice.reason, "cyan")
            case ["undo"]:
                undone = await client.take_back(update)
                self._answered, self._menu = undone.revision - 1, None
            case ["back"]:
                await client.join_game(update.game_id)
            case ["start"]:
                await client.start_game(update.game_id, fill_with_bots=True)
            case ["kick", seat] if seat.isdecimal() and len(seat) < 5:
                await client.clear_seat(update.game_id, int(seat))
            case ["invite", player]:
                await client.invite_player(update.game_id, await player_id(client, player))
            case ["bar", seat] if seat.isdecimal() and len(seat) < 5:
                await self._bar(int(seat))
            case ["replace", seat] if seat.isdecimal() and len(seat) < 5:
                await client.replace_with_bot(update.game_id, int(seat))
            case ["cancel"]:
                await client.cancel_game(update.game_id)
            case _ if self._menu:
                if (answer := self._menu.read(line)) is not None:
                    made = await client.make_move(update, answer)
                    self._answered, self._menu = made.revision - 1, None
            case [_, *_]:
                say(self._screen.words["wait_for_your_move"], "red")

    async def _go(self) -> None:
        """Ends the sitting with the game as it is now, which shows the result if there is one."""
        present = await self._client.get_game(self._game_id, invite_code=self._invite_code)
        self._show(present.update)
        self._sitting = False

    async def _confirms(self, warning: str) -> bool:
        words = self._screen.words
        say(words[warning], "bold red")
        if self._update.game.rated:
            say(words["rated_forfeit"], "bold red")
        answer = await self._keyboard.ask(words["type_yes"])
        if (answer or "").strip().lower() in ("y", "yes"):
            return True
        self._ask_again()
        return False

    async def _bar(self, seat: int) -> None:
        players = {each.seat: each.player_id or each.invited_id for each in self._update.game.seats}
        barred = await self._client.bar_player(self._game_id, players.get(seat, ""))
        if barred.invite_code:
            say(self._screen.words["new_code"].format(code=barred.invite_code))

    def _ask_again(self) -> None:
        if self._menu:
            self._menu.show()

    def _help(self) -> None:
        words = self._screen.words
        say(words["help"])
        for usage in _USAGES:
            say(f"  {usage:14}{words[f'help_{usage.split()[0]}']}", hang=16)

    def _rules(self, name: str) -> None:
        """Explains the card of that name, in any language, or else every card in play."""
        from citadels.engine import UnreadableMove
        from citadels.engine.serving import find_card
        from citadels.engine.text import find_language

        screen, view = self._screen, self._update.view
        try:
            ids = [find_card(name)] if name else [*(card.id for card in view.cast), *view.uniques]
        except UnreadableMove as error:
            say(find_language(screen.language).refusal(error.sentence), "red")
            return
        if ids:
            draw(screen.board(self._update).cards.rules(ids))
        else:
            say(screen.words["no_cards_yet"])

    async def _log(self, round_number: int | None) -> None:
        """Shows again what the viewer has seen, in one round or in all."""
        if round_number is not None and not 0 < round_number <= self._update.view.round:
            say(self._screen.words["no_round"].format(number=round_number), "red")
            return
        past = self._client.replay_game(self._game_id, invite_code=self._invite_code)
        seen = [update async for update in past if update.revision <= self._update.revision]
        self._screen.recall(seen, round_number)
        self._ask_again()
