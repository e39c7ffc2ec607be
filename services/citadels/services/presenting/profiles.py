"""The API's `Profile` message."""

from citadels.services.presenting.game import timestamp
from citadels.services.ratings.profiles import Profile
from citadels.v1 import rating_pb2 as pb


def to_profile(profile: Profile) -> pb.Profile:
    record = profile.record
    message = pb.Profile(
        player_id=profile.player,
        bot=profile.bot,
        name=profile.name,
        program=profile.program,
        rating=record.rating.value,
        deviation=record.rating.deviation,
        provisional=record.provisional,
        games=record.games,
        wins=record.wins,
    )
    for point in profile.history:
        message.history.add(
            number=point.number,
            rating=point.rating.value,
            deviation=point.rating.deviation,
            game_id=point.game_id or "",
            time=None if point.at is None else timestamp(point.at),
        )
    for name, held in sorted(record.characters.items(), key=lambda one: (-one[1].picks, one[0])):
        message.characters.add(character=name, picks=held.picks, games=held.games, wins=held.wins)
    return message
