"""Plays a whole game against bots, then replays it. Usage: python play.py [HOST:PORT]"""

import asyncio
import random
import sys

from google.protobuf.duration_pb2 import Duration

from citadels.client import Client
from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import TableOptions


async def main(address: str = "localhost:50051") -> None:
    async with Client(address) as client:
        await client.create_player("Python")
        options = TableOptions(bots=["greedy"] * 3, start_when_full=True, bot_pace=Duration())
        game = (await client.create_game(Setup(seats=4), options)).game

        # Only the seat that must answer is sent offers, and every offer is legal.
        answered = 0
        async for update in client.watch_game(game.id):
            prompt = update.view.prompt
            if prompt.offers and prompt.revision > answered:
                answered = prompt.revision
                offer = random.choice(prompt.offers)
                items = offer.blank.candidates[: offer.blank.min]
                await client.make_move(update, offer.move, items)

        async for update in client.replay_game(game.id, perspective="open"):
            for fact in update.facts:
                print(fact.text)
        print(f"Game {game.id} ended at revision {update.revision}.")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
