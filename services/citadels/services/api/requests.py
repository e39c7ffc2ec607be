"""Reads the parts of a request that several calls share."""

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp
from msgspec.structs import replace

from citadels import engine
from citadels.engine.text import Sentence
from citadels.services.games import bot_moves
from citadels.services.games.access import Perspective
from citadels.services.games.creation import seeded
from citadels.services.games.registry import Command
from citadels.services.games.rewinds import Known
from citadels.services.presenting.structs import to_move
from citadels.services.runtime.limits import DAY
from citadels.tables import seating
from citadels.tables.change import Change
from citadels.tables.events import Created, Options
from citadels.tables.refusal import Refusal
from citadels.v1 import table_pb2 as pb
from citadels.v1.game_pb2 import CheckMoveRequest, KnownUpdate, MakeMoveRequest
from citadels.v1.lobby_pb2 import FindGameRequest
from citadels.v1.tournament_pb2 import CreateTournamentRequest

_ENTROPY_BYTES = 64
_STATES = {
    pb.GAME_STATE_UNSPECIFIED: "",
    pb.GAME_STATE_OPEN: "open",
    pb.GAME_STATE_RUNNING: "running",
    pb.GAME_STATE_ENDED: "ended",
}


def read_state(state: pb.GameState.ValueType) -> str:
    """A state to filter by. It is empty for any."""
    if state not in _STATES:
        raise Refusal("BAD_REQUEST", "unknown_game_state", state=state)
    return _STATES[state]


def read_perspective(perspective: pb.Perspective) -> Perspective:
    if perspective.HasField("seat"):
        return perspective.seat
    return "open" if perspective.open else "spectator" if perspective.spectator else "own"


def read_options(options: pb.TableOptions, seed: str = "") -> Created:
    """A new table's first event, with its seed and how it is run, but not yet what is played."""
    limit, pace = read_time_limit(options), read_bot_pace(options)
    run = Options(options.private, options.start_when_full, limit, pace)
    return replace(seeded(seed), options=run, rated=options.rated)


def read_bot_pace(request: pb.TableOptions | CreateTournamentRequest) -> int | None:
    if not request.HasField("bot_pace"):
        return None
    return read_duration(request.bot_pace, 0, 60, Sentence("bad_bot_pace"))


def read_time_limit(
    request: pb.TableOptions | FindGameRequest | CreateTournamentRequest,
) -> int | None:
    if not request.HasField("time_limit"):
        return None
    return read_duration(request.time_limit, 1, 30 * DAY, Sentence("bad_time_limit"))


def read_seating(options: pb.TableOptions, host: str) -> Command:
    """The command that seats a new table's host and bots, and reserves seats."""
    entropy, wanted = read_entropy(options.entropy), [read_bot(bot) for bot in options.bots]
    if options.host_only and (options.seat or entropy):
        raise Refusal("BAD_REQUEST", "host_only_with_seat")

    def seat(change: Change) -> None:
        if not options.host_only:
            seating.join(change, host, options.seat, entropy)
        for player in options.invited:
            seating.invite(change, host, player)
        seating.add_bots(change, host, wanted)

    return seat


def read_entropy(text: str) -> str:
    if len(entropy := text.encode()) > _ENTROPY_BYTES:
        raise Refusal("BAD_REQUEST", "entropy_too_long", limit=_ENTROPY_BYTES)
    return entropy.hex()


def read_bot(bot: str) -> str:
    """One of our own bots: a caller can never have the server import a class."""
    bot = bot_moves.ALIASES.get(bot, bot)
    if bot and bot not in bot_moves.LISTED:
        raise Refusal("UNKNOWN_BOT", "unknown_bot", typed=bot, bots=bot_moves.LISTED)
    return bot or seating.STAND_IN


def read_duration(duration: Duration, least: int, most: int, rule: Sentence) -> int:
    """In milliseconds. The bounds are in seconds."""
    milliseconds = duration.seconds * 1000 + duration.nanos // 1_000_000
    if not least * 1000 <= milliseconds <= most * 1000:
        raise Refusal("BAD_REQUEST", rule)
    return milliseconds


def read_time(time: Timestamp) -> int:
    return time.seconds * 1000 + time.nanos // 1_000_000


def read_known(known: KnownUpdate) -> Known | None:
    return Known(known.revision, read_time(known.time)) if known.revision > 0 else None


def read_move(request: MakeMoveRequest | CheckMoveRequest) -> engine.Move:
    if request.prompt_revision <= 0:
        raise Refusal("BAD_REQUEST", "needs_prompt_revision")
    match request.WhichOneof("answer"):
        case "move":
            return to_move(request.move)
        case "notation":
            return engine.parse_move(request.notation)
    raise Refusal("BAD_REQUEST", "needs_move")
