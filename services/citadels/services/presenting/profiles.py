"""The API's `Profile` message."""

from citadels.services.presenting.game import timestamp
from citadels.services.ratings.profiles import Profile
from citadels.services.ratings.records import BOT
from citadels.v1 import rating_pb2 as pb


def to_summary(profile: Profile) -> pb.Profile:
    """What the leaderboard shows."""
    record, rating = profile.record, profile.rating
    message = pb.Profile(
        rating=rating.value,
        deviation=rating.deviation,
        cautious_rating=rating.cautious,
        games=record.games,
        wins=record.wins,
    )
    if (player := profile.player) is None:
        message.bot = message.name = profile.entrant.removeprefix(BOT)
        return message
    career = record.career
    message.player_id, message.name, message.program = profile.entrant, player.name, player.program
    message.provisional = career.provisional
    message.games_to_rank, message.opponents_to_rank = (
        career.games_lacking,
        career.opponents_lacking,
    )
    message.needs_account = not (player.username or player.program)
    message.inactive = profile.inactive
    message.lead_to_pass = career.lead_lacking if rating != career.estimate else 0
    return message


def to_profile(profile: Profile) -> pb.Profile:
    message = to_summary(profile)
    for point in profile.history:
        message.history.add(
            number=point.number,
            rating=point.rating,
            deviation=point.deviation,
            game_id=point.game_id or "",
            time=None if point.at_ms is None else timestamp(point.at_ms),
        )
    characters = profile.record.characters.items()
    for name, held in sorted(characters, key=lambda one: (-one[1].picks, one[0])):
        message.characters.add(character=name, picks=held.picks, games=held.games, wins=held.wins)
    for tally in profile.by_seats:
        message.by_seats.add(**tally._asdict())
        message.finished_games += tally.games
        message.finished_wins += tally.wins
    for opponent, rivalry in profile.opponents:
        message.opponents.add(
            player_id=opponent.id,
            name=opponent.row.name,
            program=opponent.row.program,
            games=rivalry.games,
            ahead=rivalry.ahead,
            behind=rivalry.behind,
            last_game_id=rivalry.last_game_id,
        )
    return message
