"""What a caller is told when a call fails."""

from grpc import StatusCode

from citadels import engine, eventstore
from citadels.services.runtime.logs import log_fault
from citadels.tables.refusal import Refusal

_REASONS = {
    StatusCode.UNAUTHENTICATED: "TOKEN_MISSING TOKEN_INVALID WRONG_PASSWORD MEMBERS_ONLY",
    StatusCode.INVALID_ARGUMENT: "BAD_REQUEST BAD_NAME ILLEGAL_SETUP UNKNOWN_BOT UNKNOWN_SEAT"
    " UNKNOWN_CARD UNREADABLE_MOVE BAD_RECORD BAD_PASSWORD BAD_CODE",
    StatusCode.NOT_FOUND: "GAME_NOT_FOUND PLAYER_NOT_FOUND TOURNAMENT_NOT_FOUND REPORT_NOT_FOUND",
    StatusCode.ALREADY_EXISTS: "USERNAME_TAKEN",
    StatusCode.OUT_OF_RANGE: "UNKNOWN_REVISION UNKNOWN_FEED_POSITION",
    StatusCode.PERMISSION_DENIED: "NOT_HOST NOT_SEATED STILL_SECRET BARRED NOT_INVITED"
    " NOT_MODERATOR BANNED MUTED NAME_LOCKED BAD_INVITATION NOT_ORGANISER",
    StatusCode.FAILED_PRECONDITION: "GAME_FULL SEAT_TAKEN SEATS_FREE GAME_NOT_STARTED GAME_STARTED"
    " GAME_NOT_ENDED GAME_ENDED OTHERS_PLAYING SEAT_HELD NOT_YOUR_MOVE NOT_ON_OFFER"
    " NO_EMAIL HINT_NOT_ALLOWED RESIGNED CLAIM_NOT_ALLOWED TAKE_BACK_NOT_ALLOWED"
    " RATED_GAME NOT_IDLE ALREADY_REGISTERED NOT_REGISTERED PLAYER_IS_MODERATOR"
    " TOURNAMENT_ENDED TOURNAMENT_FULL TOO_FEW_ENTRANTS NO_RATED_RESULT",
    StatusCode.ABORTED: "HISTORY_LOST PROMPT_CLOSED",
    StatusCode.RESOURCE_EXHAUSTED: "TOO_LARGE TOO_MANY_GAMES TOO_MANY_STREAMS RATE_LIMITED"
    " OVERLOADED TOO_MANY_INVITATIONS TOO_MANY_TOURNAMENTS",
    StatusCode.UNAVAILABLE: "DATABASE_UNAVAILABLE DATABASE_WENT_BACK SHUTTING_DOWN",
    StatusCode.DATA_LOSS: "GAME_UNREADABLE",
    StatusCode.INTERNAL: "INTERNAL",
}
CODES = {reason: code for code, reasons in _REASONS.items() for reason in reasons.split()}


def as_refusal(error: Exception, call: str) -> Refusal:
    """What to answer for an exception. One that is the server's own fault is logged."""
    match error:
        case Refusal():
            return error
        case engine.IllegalSetup():
            return Refusal("ILLEGAL_SETUP", error.sentence)
        case engine.UnreadableMove():
            return Refusal(error.reason, error.sentence)
        case eventstore.Unavailable():
            return Refusal("DATABASE_UNAVAILABLE", "database_unavailable")
    log_fault("call failed", error, call=call)
    return Refusal("INTERNAL", "internal")
