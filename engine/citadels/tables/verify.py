"""Checks that a record is consistent: its seed, its chance, its moves and its scores."""

from collections.abc import Iterator

from citadels import engine
from citadels.engine.serving import check_chance, final_result, scores_hold
from citadels.engine.text import Sentence
from citadels.tables.events import (
    Barred,
    Created,
    CrownSet,
    Decided,
    Event,
    Extended,
    Invited,
    Left,
    Moved,
    Resigned,
    Returned,
    Seated,
    Started,
    Stopped,
    TakenBack,
    Uninvited,
    Unseated,
)
from citadels.tables.forfeits import claim_time, claimant, is_conceded
from citadels.tables.records import BadRecord, RecordedEvent, read
from citadels.tables.seating import MAX_SEATINGS
from citadels.tables.table import FREE, Occupant, Table, chance_of, evolve, key_of, origin_of
from citadels.tables.take_backs import revision_to_take_back

_LAST_TIME = 2**45
_MOST_OTHER_EVENTS = 5 * MAX_SEATINGS


class _Wrong(Exception):
    """What is wrong with one event."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence


def verified(record: bytes) -> "Verifier":
    """Checks a whole record at once. Raises `BadRecord`."""
    verifier = Verifier(record)
    for _ in verifier:
        pass
    return verifier


class Verifier:
    """Iterating checks the record, a little at each step, and raises `BadRecord` if need be."""

    def __init__(self, record: bytes) -> None:
        self._record = record
        self._state: engine.State | None = None
        self.history: list[Table] = []
        self.under_old_rules = 0  # plays whose legality cannot be checked

    def __iter__(self) -> Iterator[None]:
        line = 1
        for entry in read(self._record):
            line = entry.line
            try:
                yield from self._check(entry)
            except (_Wrong, engine.IllegalSetup, engine.IllegalMove) as wrong:
                raise BadRecord(line, wrong.sentence, len(self.history) + 1) from None
        if not self.history or not self.history[-1].ended:
            raise BadRecord(line, Sentence("record_cut"))
        if self.history[-1].state is None:
            raise BadRecord(line, Sentence("record_never_started"))

    def _check(self, entry: RecordedEvent) -> Iterator[None]:
        table, event = self.history[-1] if self.history else None, entry.event
        if entry.revision != len(self.history) + 1:
            raise _Wrong(Sentence("record_revision_order", found=entry.revision))
        _need((table.at if table else 0) <= entry.at < _LAST_TIME, Sentence("record_time_order"))
        if table is None:
            if not isinstance(event, Created):
                raise _Wrong(Sentence("record_no_creation"))
            yield from self._check_creation(event)
        else:
            _need(not table.ended, Sentence("record_event_after_end"))
            plays = table.state.events if table.state else 0
            _need(table.revision - plays < _MOST_OTHER_EVENTS, Sentence("record_padded"))
            _need(_fits(table, event, entry.at), Sentence("record_event_unfit"))
            if isinstance(event, Started):
                self._check_play(event.play, key_of(table), origin_of(table.created, event.crown))
            elif isinstance(event, Moved):
                self._check_play(event.play, table.key)
            elif isinstance(event, TakenBack) and table.last_move:
                self._state = table.last_move.before
            elif isinstance(event, Decided):
                self._check_scores(event)
        self.history.append(evolve(table, event, entry.at))
        yield

    def _check_creation(self, created: Created) -> Iterator[None]:
        seed_hash = engine.seed_hash(bytes.fromhex(created.seed)).hex()
        _need(seed_hash == created.seed_hash, Sentence("record_seed_hash"))
        one = (created.setup is None) != (created.position is None)
        _need(one, Sentence("record_one_origin"))
        origin = origin_of(created)
        _need(engine.check(origin) == origin, Sentence("record_setup_partial"))
        for chapter in created.fork.chapters if created.fork else ():
            _need(bool(chapter.plays), Sentence("record_empty_chapter"))
            for number, play in enumerate(chapter.plays):
                self._check_play(play, bytes.fromhex(chapter.key), None if number else origin)
                yield

    def _check_scores(self, decided: Decided) -> None:
        assert self._state is not None
        _need(
            1 <= decided.rules <= engine.RULES_VERSION,
            Sentence("record_unknown_rules", version=decided.rules),
        )
        scores = final_result(self._state).scores
        if decided.rules < engine.RULES_VERSION:
            self.under_old_rules += 1
            holds = [one.seat for one in decided.scores] == [one.seat for one in scores]
        else:
            holds = decided.scores == scores
        _need(holds, Sentence("record_wrong_scores"))

    def _check_play(
        self,
        play: engine.Event,
        key: bytes,
        opening: engine.Setup | engine.Position | None = None,
    ) -> None:
        """Checks a move or, given what the game began from, the play that opens a game or fork."""
        state, chance = self._state, chance_of(key, self._state)
        _need(
            1 <= play.rules <= engine.RULES_VERSION,
            Sentence("record_unknown_rules", version=play.rules),
        )
        _need(state is None or not state.over, Sentence("record_play_after_end"))
        if play.rules < engine.RULES_VERSION:
            self.under_old_rules += 1
            self._state = _trusted(state, play, chance)
            return
        if state is None:
            assert opening is not None
            expected, self._state = engine.start(opening, chance)
        elif opening is not None:
            expected, self._state = engine.reshuffle(state, chance)
        elif play.move is None:
            raise _Wrong(Sentence("record_no_move"))
        else:
            expected, self._state = engine.decide(state, play.seat, play.move, chance)
        _need(play == expected, Sentence("record_wrong_play"))


def _trusted(state: engine.State | None, play: engine.Event, chance: engine.Chance) -> engine.State:
    """The state after a play of older rules, checked for all but its legality."""
    try:
        after = engine.evolve(state, play)
        engine.view(after, engine.OPEN)
        _need(check_chance(state, play, chance), Sentence("record_wrong_chance"))
        _need(scores_hold(state, play), Sentence("record_wrong_scores"))
    except (engine.InconsistentEvent, LookupError, ValueError, TypeError, AttributeError):
        raise _Wrong(Sentence("record_facts_unfit")) from None
    return after


def _fits(table: Table, event: Event, at: int) -> bool:
    """Whether the table's seats and state allow this event."""
    outline, started = table.outline, table.state is not None
    seats = dict(enumerate(outline.seats, 1))
    if is_conceded(outline):
        return isinstance(event, Decided) and not event.claimed_by
    match event:
        case Seated(entropy=entropy) if entropy and table.created.simulated:
            return False
        case Seated(number, player, bot):
            own = outline.seat_of(player)
            # A bot may take a reserved seat.
            vacant = number in seats and not seats[number].taken
            room = (
                number == own if own else vacant and (bot or seats[number].invited in ("", player))
            )
            return not started and bool(room) and bool(player) != bool(bot)
        case Invited(number, player):
            new = player not in ("", *outline.invited) and not outline.seat_of(player)
            return not started and new and seats.get(number) == FREE
        case Uninvited(number, player):
            return not started and bool(player) and seats.get(number) == Occupant(invited=player)
        case Barred(player):
            return not started and bool(player) and not outline.seat_of(player)
        case Unseated(number):
            return not started and (number == 0 or seats.get(number, FREE).taken)
        case CrownSet(number):
            return not started and not outline.from_position and number <= len(seats)
        case Started(crown=crown):
            full = all(seat.taken for seat in outline.seats)
            return not started and full and not (crown and outline.from_position)
        case Moved(mover=mover, bot=bot) if started:
            playing = seats[table.waiting_on].bot
            named = mover == "clock" or bot in ("", playing)
            return named and (mover == "bot") == bool(playing)
        case TakenBack(revision):
            return 0 < revision == revision_to_take_back(table)
        case Left(number, bot):
            return started and number in seats and bool(bot) and not seats[number].bot
        case Returned(number):
            return number in seats and seats[number].held and not seats[number].resigned
        case Resigned(number, bot) if started and number in seats:
            return bool(bot and seats[number].player) and not seats[number].resigned
        case Decided(claimed_by=number):
            return 0 < number == claimant(outline) and at >= claim_time(outline)
    return isinstance(event, Extended | Stopped)


def _need(holds: bool, otherwise: Sentence) -> None:
    if not holds:
        raise _Wrong(otherwise)
