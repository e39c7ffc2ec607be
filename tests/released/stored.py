"""What must stay the same about what a version stored."""

from google.protobuf.json_format import MessageToDict

from tests.services.callers import METHODS

ACCOUNT = {"username": "ann", "password": "correct horse"}
# Wording and the present rules may change: sentences, offers, and points as they stand.
_FREE = {"text", "label", "offers", "points"}


async def shown(caller, game_id):
    """A game's updates, with everything open if it has ended, and otherwise as the caller saw."""
    ended = (await caller.now(game_id)).game.end_reason
    updates = await caller.replay(game_id, perspective={"open": True} if ended else None)
    return [_fixed(MessageToDict(update)) for update in updates]


async def answered(caller, name, fields):
    """A call's response. Of the feed, its entries, however they were sent."""
    call = getattr(caller, name)(**fields)
    if METHODS[name].server_streaming:
        return [MessageToDict(one.entry) async for one in call if one.HasField("entry")]
    return MessageToDict(await call)


def within(old, new):
    """The new value without the fields that were added since the old one."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: within(old[key], value) for key, value in new.items() if key in old}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(within, old, new))
    return new


def unlabelled(value):
    """Without the seats' labels, which are wording."""
    if isinstance(value, dict):
        return {key: unlabelled(inner) for key, inner in value.items() if key != "label"}
    return list(map(unlabelled, value)) if isinstance(value, list) else value


def unforfeited(old):
    """What releases 1.0 and 1.1 showed, less the winners of games in which a bot held a seat."""
    if isinstance(old, list):
        return list(map(unforfeited, old))
    if not isinstance(old, dict):
        return old
    if has_forfeit(old.get("game", {})) and "view" in old:
        old = {key: value for key, value in old.items() if key != "facts"}
        old["view"] = old["view"] | {"result": {"scores": old["view"]["result"]["scores"]}}
    if has_forfeit(old):
        old = {key: value for key, value in old.items() if key not in ("winners", "results")}
    return {key: unforfeited(value) for key, value in old.items()}


def unrated(old):
    """A profile without the figures that the model of ratings decides."""
    if isinstance(old, dict):
        return {key: unrated(old[key]) for key in old.keys() - {"rating", "deviation"}}
    return list(map(unrated, old)) if isinstance(old, list) else old


def has_forfeit(game):
    """An import names no players. The only imported fork is of a game that its player left."""
    if "winners" not in game:
        return False
    held = any({"playerId", "bot"} <= set(seat) for seat in game.get("seats", ()))
    return held or {"imported", "forkedFrom"} <= set(game)


def kinds(payload):
    """The tags of the facts and steps in a stored play."""
    tagged = [*payload.get("facts", ()), *payload.get("steps", ())]
    return {(field, one[field]) for one in tagged for field in ("fact", "step") if field in one}


def _fixed(value):
    if isinstance(value, dict):
        return {key: _fixed(inner) for key, inner in value.items() if key not in _FREE}
    return list(map(_fixed, value)) if isinstance(value, list) else value
