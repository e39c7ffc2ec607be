"""Plays a whole game with only the client that a generator made from `/openapi.json`."""

import sys
import time

import openapi_client as api

settings = api.Configuration(host=sys.argv[1])
lobby = api.LobbyServiceApi(api.ApiClient(settings))
games = api.GameServiceApi(api.ApiClient(settings))

settings.access_token = lobby.create_player(api.CreatePlayerRequest(name="Ada")).token
options = api.TableOptions(bots=["greedy"], start_when_full=True, bot_pace="0s")
game_id = lobby.create_game(
    api.CreateGameRequest(setup=api.Setup(seats=2), options=options)
).game.id

while (update := games.get_game(game_id=game_id).update).game.state != "GAME_STATE_ENDED":
    if not (offers := update.view.prompt.offers):
        time.sleep(0.01)
        continue
    move, blank = offers[0].move, offers[0].blank
    if blank:
        move.items = blank.candidates[: blank.min or 0]
    revision = update.view.prompt.revision
    games.make_move(api.MakeMoveRequest(game_id=game_id, prompt_revision=revision, move=move))

print(update.game.ending.value)
