"""A bot, given the API's updates."""

from citadels import engine
from citadels.bots import Bot
from citadels.services.presenting.structs import to_message, to_struct
from citadels.v1.board_pb2 import Move
from citadels.v1.table_pb2 import Update


def show_bot(bot: Bot, update: Update) -> None:
    """Lets the bot observe an update, if it is an event of the game and not only of its table."""
    if update.facts and update.HasField("view"):
        facts = tuple(to_struct(fact, engine.SeenFact) for fact in update.facts)
        bot.observe(to_struct(update.view, engine.View), facts)


def choose_move(bot: Bot, update: Update) -> Move:
    return to_message(bot.choose(to_struct(update.view, engine.View)), Move)
