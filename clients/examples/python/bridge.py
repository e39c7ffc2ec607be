"""Announces each public game that ends, once, with its winner, rating changes and picture.

An announcement is one line of a file, which starts with the feed's id for it. One write stores
both, so after a crash the last line says exactly where to go on.
"""

import json
import sys
import time
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def ended_games(site: str, last_id: str) -> Iterator[tuple[str, Any]]:
    """Each finished game after that id, with its own id. It connects again after any outage."""
    while True:
        request = Request(f"{site}/citadels.v1.FeedService/WatchFeed")
        request.add_header("Last-Event-ID", last_id)
        try:
            with urlopen(request, timeout=35) as stream:  # a heartbeat comes every 15 seconds
                event_id = last_id
                for line in stream:
                    field, _, value = line.decode().partition(": ")
                    if field == "id":
                        event_id = value.strip()
                    elif field == "data" and value.endswith("\n"):
                        game = json.loads(value).get("entry", {}).get("game", {})
                        if game.get("winners"):
                            yield event_id, game
                        last_id = event_id
        except HTTPError as refusal:
            if refusal.code < 500:
                sys.exit(json.load(refusal)["message"])
        except (OSError, HTTPException):
            pass
        time.sleep(1)


def announcement(site: str, game: Any) -> str:
    names = {seat["seat"]: seat.get("label", "?") for seat in game["seats"]}
    winners = " and ".join(names[seat] for seat in game["winners"])
    rated = [one for one in game["results"] if one.get("ratingChange")]  # a bot's is 0
    changes = "".join(f" {names[one['seat']]} {one['ratingChange']:+.0f}." for one in rated)
    return f"{winners} won.{changes} {site}/game/{game['id']}.png"


def main(site: str, news: Path) -> None:
    with news.open("a+", encoding="utf-8") as file:
        file.seek(0)
        lines = file.readlines()
        for event_id, game in ended_games(site, lines[-1].split()[0] if lines else "0"):
            print(event_id, announcement(site, game), file=file, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
