"""A game after one of its events, and the fold that gives it."""

from typing import Literal, TypeVar, assert_never

from msgspec import Struct
from msgspec.structs import replace

from citadels import engine
from citadels.tables.events import (
    Arranged,
    Barred,
    Created,
    CrownSet,
    Decided,
    Event,
    Extended,
    Forfeiting,
    Fork,
    Invited,
    Left,
    Moved,
    Options,
    Origin,
    Resigned,
    Returned,
    Seated,
    Started,
    Stopped,
    StopReason,
    TakenBack,
    Uninvited,
    Unseated,
)
from citadels.tables.refusal import Refusal
from citadels.tables.result import Absence, Cause, Ending, TableResult, result_of

T = TypeVar("T")


class Occupant(Struct, frozen=True, omit_defaults=True):
    """Who sits in a seat. If it has both a player and a bot, the bot holds it for the player."""

    player: str = ""
    bot: str = ""
    invited: str = ""  # the player for whom it is reserved, while nobody sits in it
    absence: Absence | None = None  # while it is held

    @property
    def taken(self) -> bool:
        return bool(self.player or self.bot)

    @property
    def held(self) -> bool:
        return bool(self.player and self.bot)

    @property
    def resigned(self) -> bool:
        """Whether it is held for good."""
        return self.absence is not None and self.absence.final


FREE = Occupant()


class Outline(Struct, frozen=True, omit_defaults=True):
    """What everyone who may watch a game knows of it, apart from the board.

    Lists store it, so a new field needs a default.
    """

    state: Literal["open", "running", "ended"]
    setup: engine.Setup
    options: Options
    seats: tuple[Occupant, ...]
    host: str
    created_at: int
    seed_hash: str
    chosen_seed: bool = False
    from_position: bool = False
    forked_from: tuple[str, int] | None = None
    rematch_of: str = ""
    imported_at: int | None = None
    importer: str = ""
    ended_at: int | None = None
    end_reason: StopReason | Literal["finished"] | None = None
    seed: str = ""
    result: TableResult | None = None  # once it has finished
    rated: bool = False  # never in an imported game
    laid_for: Literal["matched", "tournament"] | None = None  # see `origin`
    tournament: str = ""

    @property
    def origin(self) -> Origin:
        """How the table came about. Only a hosted one has a host."""
        return self.laid_for or ("hosted" if self.host else "exhibition")

    @property
    def winners(self) -> tuple[int, ...]:
        return self.result.winners if self.result else ()

    def seat_of(self, player: str) -> int:
        """The player's seat, or 0."""
        if player:
            for number, seat in enumerate(self.seats, 1):
                if seat.player == player:
                    return number
        return 0

    def player_at(self, seat: int) -> str:
        """The player who makes a seat's moves. Empty for seat 0, and where a bot makes them."""
        return self.seats[seat - 1].player if seat and not self.seats[seat - 1].bot else ""

    def occupant(self, seat: int) -> Occupant:
        """Who sits in a seat that a caller has named. It refuses a number that the table lacks."""
        last = len(self.seats)
        if not 1 <= seat <= last:
            raise Refusal("UNKNOWN_SEAT", "unknown_seat", seat=seat, last=last)
        return self.seats[seat - 1]

    @property
    def started(self) -> bool:
        return self.state == "running" or bool(self.seed)

    @property
    def cancellable(self) -> bool:
        """Whether the host may call it off: not while another player, or a rating, is at stake."""
        if self.state == "running" and not self.rated:
            return all(seat.bot or seat.player == self.host for seat in self.seats)
        return self.state == "open"

    @property
    def allows_hints(self) -> bool:
        """Whether one player faces bots alone, with nothing at stake. A held seat is no bot's."""
        players = sum(bool(seat.player) for seat in self.seats)
        return self.state == "running" and players == 1 and not (self.rated or self.tournament)

    @property
    def members(self) -> set[str]:
        """The players of this server who host the game or have a seat in it."""
        if self.imported_at is not None:
            return set()
        return {self.host, *(seat.player for seat in self.seats)} - {""}

    @property
    def invited(self) -> dict[str, int]:
        """The players who have not yet answered an invitation, with their reserved seats."""
        return {seat.invited: number for number, seat in enumerate(self.seats, 1) if seat.invited}

    @property
    def named(self) -> set[str]:
        """The players whose names are shown with the game."""
        return self.members.union(self.invited if self.imported_at is None else ())

    @property
    def concerned(self) -> set[str]:
        """The members, and until the start those who are invited."""
        return self.named if self.state == "open" else self.members


class OwnMove(Struct, frozen=True):
    """A player's move that left the same seat to move, with what it takes to undo it."""

    revision: int
    play: engine.Event
    before: engine.State
    earlier: "OwnMove | None"  # the seat's move just before it, if that was one too


class Undone(Struct, frozen=True):
    """A seat took back the `move` of one revision, by the event of another `revision`."""

    seat: int
    move: int
    revision: int


class Table(Struct, frozen=True):
    """A game's event, and the whole game after it."""

    revision: int
    at: int
    event: Event
    created: Created
    outline: Outline
    entropies: tuple[str, ...]
    time_outs: tuple[int, ...]  # each seat's, in a row
    state: engine.State | None = None
    key: bytes = b""
    prompt_revision: int = 0
    prompt_at: int = 0
    deadline: int | None = None
    timed_from: int = 0  # when the clock started for the present deadline
    extended_at: int = 0
    last_move: OwnMove | None = None
    undone: tuple[Undone, ...] = ()
    furthest: int = 0  # the most plays that the game had before a take-back of the present seat's
    crown: int = 0  # the seat that the host has named for it
    seatings: int = 0  # how often a seat was taken, reserved or named for the crown, or taken back
    departed: frozenset[str] = frozenset()  # the players who were unseated
    asked: frozenset[str] = frozenset()  # the players who were ever invited
    # Each player who declined, with the host at the time.
    declined: frozenset[tuple[str, str]] = frozenset()
    withdrawn: frozenset[str] = frozenset()  # the players whose invitation the host took back
    barred: frozenset[str] = frozenset()
    characters: tuple[tuple[str, ...], ...] = ()  # each seat's, in all the rounds that are over

    @property
    def ended(self) -> bool:
        return self.outline.state == "ended"

    @property
    def scores(self) -> tuple[engine.Score, ...]:
        """Each seat's, line by line, once the game has a result."""
        if isinstance(self.event, Decided):
            return self.event.scores
        return self.state.result.scores if self.state and self.state.result else ()

    @property
    def timed(self) -> bool:
        """Whether the game has started, with a time limit."""
        return self.state is not None and self.outline.options.time_limit is not None

    @property
    def waiting_on(self) -> int:
        """The seat that must move, or 0."""
        question = self.state and self.state.question
        return question.seat if question and self.outline.state != "ended" else 0


def origin_of(created: Created, crown: int = 0) -> engine.Setup | engine.Position:
    """What the engine starts from, with the crown that the host named at the start."""
    if created.position is not None:
        return created.position
    if created.setup is None:
        raise ValueError("the game has neither a set-up nor a position")
    return replace(created.setup, crown=crown) if crown else created.setup


def key_of(table: Table) -> bytes:
    """The key of the game's chance, from its seed and the entropy given so far."""
    entropies = [] if table.created.simulated else [*map(bytes.fromhex, table.entropies)]
    return engine.mix(bytes.fromhex(table.created.seed), entropies)


def chance_of(key: bytes, state: engine.State | None) -> engine.Chance:
    """The chance of the next play. It counts plays, so comings and goings change no shuffle."""
    return engine.SeededChance(key, state.events if state else 0)


def state_at(fork: Fork) -> engine.State:
    return engine.fold(play for chapter in fork.chapters for play in chapter.plays)


def evolve(table: Table | None, event: Event, at: int) -> Table:
    """The game after its next event. It runs no rule."""
    if table is None and isinstance(event, Created):
        return _created(event, at)
    if table is None or isinstance(event, Created):
        raise ValueError("a game is created by its first event, and by no other")
    if isinstance(event, Moved):
        if table.state is None:
            raise ValueError("the game has not started")
        return played(table, event, at, engine.evolve(table.state, event.play))
    if isinstance(event, TakenBack):
        return _taken_back(table, event, at)
    if isinstance(event, Started):
        fork = table.created.fork
        state = engine.evolve(state_at(fork) if fork else None, event.play)
        outline = replace(table.outline, state="running")
        return played(replace(table, outline=outline, key=key_of(table)), event, at, state)
    deadline = table.deadline if table.timed else None
    table = replace(table, revision=table.revision + 1, at=at, event=event, deadline=deadline)
    return _rearranged(table, event)


def played(table: Table, event: Started | Moved, at: int, state: engine.State) -> Table:
    """The game after a play that gave this state, which opens the next prompt."""
    time_outs, last_move = table.time_outs, None
    if isinstance(event, Moved):
        seat = table.waiting_on
        count = time_outs[seat - 1] + 1 if event.mover == "clock" else 0
        if count != time_outs[seat - 1]:
            time_outs = _with(time_outs, seat, count)
        if event.mover == "player" and state.seat == seat and table.state is not None:
            last_move = OwnMove(table.revision + 1, event.play, table.state, table.last_move)
    if table.state is not None and (state.round != table.state.round or state.over):
        table = replace(table, characters=_with_round(table.characters, table.state))
    limit = table.outline.options.time_limit
    # A move that replaces one that was taken back gets no new time, so nobody can stall that way.
    again = last_move is not None and state.events <= table.furthest
    table = replace(
        table,
        revision=table.revision + 1,
        at=at,
        event=event,
        state=state,
        prompt_revision=table.revision + 1,
        prompt_at=at,
        deadline=None if limit is None else table.deadline if again else at + limit,
        timed_from=table.timed_from if again else at,
        last_move=last_move,
        furthest=table.furthest if again else 0,
        time_outs=time_outs,
    )
    return _finished(table, state.result.scores, "played_out") if state.result else table


def _taken_back(table: Table, event: TakenBack, at: int) -> Table:
    """The state before the last move, under a new prompt. The clock runs on."""
    last, revision = table.last_move, table.revision + 1
    if last is None or last.revision != event.revision or table.state is None:
        raise ValueError("that is not the last move")
    return replace(
        table,
        revision=revision,
        at=at,
        event=event,
        state=last.before,
        prompt_revision=revision,
        prompt_at=at,
        deadline=table.deadline if table.timed else None,
        last_move=last.earlier,
        undone=(*table.undone, Undone(last.play.seat, last.revision, revision)),
        furthest=max(table.furthest, table.state.events),
    )


def _created(event: Created, at: int) -> Table:
    origin = origin_of(event)
    if isinstance(origin, engine.Position):
        origin = engine.Setup(edition=origin.edition, seats=len(origin.seats))
    outline = Outline(
        state="open",
        setup=origin,
        options=event.options,
        seats=(FREE,) * origin.seats,
        host=event.host,
        created_at=at,
        seed_hash=event.seed_hash,
        chosen_seed=event.chosen_seed,
        from_position=event.position is not None or event.fork is not None,
        forked_from=(event.fork.game_id, event.fork.revision) if event.fork else None,
        rematch_of=event.rematch_of,
        imported_at=event.imported_at,
        importer=event.importer,
        rated=event.rated and event.imported_at is None,
        laid_for=event.origin,
        tournament=event.tournament,
    )
    return Table(1, at, event, event, outline, ("",) * origin.seats, (0,) * origin.seats)


def _rearranged(table: Table, event: Arranged | Forfeiting | Extended | Decided | Stopped) -> Table:
    match event:
        case Seated(seat, player, bot, entropy):
            entropies = _with(table.entropies, seat, entropy)
            table = replace(table, entropies=entropies, seatings=table.seatings + 1)
            if reserved := table.outline.invited.get(player):
                table = _seat(table, reserved, FREE)
            return _seat(table, seat, Occupant(player, bot))
        case Unseated(seat, host, player):
            outline = replace(table.outline, host=host)
            table = replace(table, outline=outline, departed=table.departed | {player})
            if not seat:
                return table
            return _seat(replace(table, entropies=_with(table.entropies, seat, "")), seat, FREE)
        case Invited(seat, player):
            table = replace(table, asked=table.asked | {player}, seatings=table.seatings + 1)
            return _seat(table, seat, Occupant(invited=player))
        case Uninvited(seat, player, declined):
            if declined:
                table = replace(table, declined=table.declined | {(player, table.outline.host)})
            else:
                table = replace(table, withdrawn=table.withdrawn | {player})
            return _seat(table, seat, FREE)
        case Barred(player):
            return replace(table, barred=table.barred | {player})
        case CrownSet(seat):
            setup = replace(table.outline.setup, crown=origin_of(table.created, seat).crown)
            outline = replace(table.outline, setup=setup)
            return replace(table, outline=outline, crown=seat, seatings=table.seatings + 1)
        case Left(seat, bot, timed_out, replaced):
            cause: Cause = "timed_out" if timed_out else "replaced" if replaced else "left"
            return _held(table, seat, bot, cause)
        case Resigned(seat, bot, by):
            return _held(table, seat, bot, "removed" if by else "resigned")
        case Returned(seat):
            time_outs = _with(table.time_outs, seat, 0)
            table = replace(table, time_outs=time_outs, seatings=table.seatings + 1)
            return _seat(table, seat, Occupant(table.outline.seats[seat - 1].player))
        case Extended(deadline):
            return replace(table, deadline=deadline, extended_at=table.at)
        case Decided(_, scores, claimed_by):
            assert table.state is not None
            table = replace(table, characters=_with_round(table.characters, table.state))
            return _finished(table, scores, "claimed" if claimed_by else "resigned")
        case Stopped(reason):
            return _ended(table, reason)
    assert_never(event)


def _held(table: Table, number: int, bot: str, cause: Cause) -> Table:
    """A player who resigns a seat that is held already has been absent since it was first held."""
    assert table.state is not None
    seat = table.outline.seats[number - 1]
    since = seat.absence or Absence(cause, table.revision, table.at, table.state.round)
    return _seat(table, number, replace(seat, bot=bot, absence=replace(since, cause=cause)))


def _finished(table: Table, scores: tuple[engine.Score, ...], ending: Ending) -> Table:
    assert table.state is not None
    absences = [seat.absence for seat in table.outline.seats]
    outline = replace(table.outline, result=result_of(table.state, scores, absences, ending))
    return _ended(replace(table, outline=outline), "finished")


def _ended(table: Table, reason: StopReason | Literal["finished"]) -> Table:
    outline = replace(table.outline, state="ended", end_reason=reason, ended_at=table.at)
    if table.state is not None:
        outline = replace(outline, seed=table.created.seed)
    return replace(table, outline=outline, deadline=None)


def _with_round(
    characters: tuple[tuple[str, ...], ...], state: engine.State
) -> tuple[tuple[str, ...], ...]:
    earlier = characters or ((),) * len(state.seats)
    return tuple(own + seat.characters for own, seat in zip(earlier, state.seats, strict=True))


def _seat(table: Table, number: int, seat: Occupant) -> Table:
    seats = _with(table.outline.seats, number, seat)
    return replace(table, outline=replace(table.outline, seats=seats))


def _with(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*values[: seat - 1], value, *values[seat:])
