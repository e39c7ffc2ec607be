import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citadels import engine
from citadels.tables.events import Extended, Stopped
from citadels.tables.forks import fork
from citadels.tables.records import BadRecord
from citadels.tables.table import evolve
from citadels.tables.verify import Verifier
from tests.tables.tables import finish, laid, record_of, sample, seeded

FUZZ = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def verified(record):
    verifier = Verifier(record)
    list(verifier)
    return verifier


def fault(record):
    with pytest.raises(BadRecord) as caught:
        verified(record)
    return str(caught.value)


def lines_of(history):
    return [json.loads(line) for line in record_of(history).splitlines()]


def joined(lines):
    return "\n".join(map(json.dumps, lines)).encode()


def stopped_at(revision):
    return [*sample()[:revision], evolve(sample()[revision - 1], Stopped("aborted"), 10**6)]


def test_a_record_verifies_and_gives_the_game_back():
    verifier = verified(record_of(sample()))
    views = [engine.view(tables[-1].state, engine.OPEN) for tables in (verifier.history, sample())]

    assert views[0] == views[1]
    assert [table.at for table in verifier.history] == [table.at for table in sample()]
    assert verifier.under_old_rules == 0


@pytest.mark.parametrize(
    "saved",
    [
        lambda record: b"\xef\xbb\xbf" + record,
        lambda record: record.replace(b"\n", b"\r\n"),
        lambda record: b"\n \n" + record.replace(b"\n", b"\n\t\n"),
        lambda record: record.rstrip(),
        lambda record: record.decode().encode("utf-16"),
        lambda record: record.replace(b'"castle"', b'"Castle"').replace(b'"king"', b'"KING"'),
    ],
)
def test_a_record_as_people_save_it_is_the_same_record(saved):
    record = record_of(stopped_at(40))
    assert saved(record) != record
    events = [[table.event for table in verified(one).history] for one in (record, saved(record))]
    assert events[0] == events[1]


def test_a_file_that_is_no_whole_record_is_refused_with_its_line_and_cause():
    record = record_of(stopped_at(20))
    lines = record.splitlines(keepends=True)
    for file, expected in [
        (b"", "Line 1: the file is empty"),
        (b"hello", "This is not a Citadels record. Choose"),
        (b"\x89PNG\r\n", "This is not a Citadels record. Choose"),
        (b"".join(lines[1:]), "This is not a Citadels record"),
        (record.replace(b'"version":3', b'"version":9'), "Line 1: the record is of version 9"),
        (lines[0], "Line 1: the record stops here"),
        (b"".join(lines[:9]), "Line 9: the record stops here"),
        (record[:-5], "Line 22: this line is damaged or cut short"),
        (b"".join(lines[:8] + lines[9:]), "Line 9, revision 8: revision 9 stands here"),
        (record + lines[-1].replace(b":21,", b":22,"), "Line 23, revision 22: an event follows"),
        (record.replace(b"stopped", b"paused"), "Line 22: this is not an event"),
    ]:
        assert fault(file).startswith(expected)


def test_the_first_wrong_revision_is_named():
    last = len(sample())
    for revision, change, wrong_at, cause in [
        (1, {"seed": "00"}, 1, "the seed does not match its hash"),
        (1, {"seed": "00", "seed_hash": engine.seed_hash(b"\0").hex()}, 4, "the seed give"),
        (1, {"setup": {"seats": 9}}, 1, "8"),
        (2, {"entropy": "ff"}, 4, "the seed give"),
        (3, {"seat": 1}, 3, "cannot happen"),
        (5, {"mover": "bot"}, 5, "cannot happen"),
    ]:
        lines = lines_of(sample())
        lines[revision]["event"] |= change
        sentence = fault(joined(lines))
        assert f"revision {wrong_at}:" in sentence
        assert cause in sentence

    lines = lines_of(sample())
    lines[5]["event"]["play"]["move"] = {"verb": "end"}
    assert "revision 5:" in fault(joined(lines))
    assert f"revision {last}:" in fault(with_wrong_score(record_of(sample())))


def with_wrong_score(record):
    before, total, after = record.rpartition(b'"total":')
    return before + total + b"1" + after


def test_moves_under_older_rules_are_checked_for_all_but_legality(monkeypatch):
    record, lines = record_of(sample()), lines_of(sample())
    monkeypatch.setattr(engine, "RULES_VERSION", 2)
    lines[5]["event"]["play"]["move"] = {"verb": "end"}

    assert verified(joined(lines)).under_old_rules == sample()[-1].state.events
    assert "scores" in fault(with_wrong_score(record))
    assert "revision 4: a random outcome" in fault(record.replace(b'"abcd"', b'"dcba"'))


def test_a_forks_record_checks_the_play_before_the_fork_too():
    parent = finish(laid(fork("first", sample()[:30], seeded(b"second"))))
    record = record_of(finish(laid(fork("second", parent[:20], seeded(b"third")))))

    assert len(verified(record).history[0].event.fork.chapters) == 2
    assert b"second" not in record
    assert "revision 1:" in fault(record.replace(parent[-1].key.hex().encode(), b"00" * 32))


@FUZZ
@given(st.data())
def test_the_reader_returns_or_refuses_whatever_the_bytes(data):
    record = record_of(stopped_at(8))
    start = data.draw(st.integers(0, len(record)))
    end = data.draw(st.integers(start, start + 9))
    returns_or_refuses(record[:start] + data.draw(st.binary(max_size=9)) + record[end:])


WORDS = ["created", "seated", "left", "returned", "started", "moved", "castle", "king", "\0", ""]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.integers() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(WORDS), inner),
    max_leaves=3,
)


@FUZZ
@pytest.mark.parametrize("rules", [1, 2])
@given(data=st.data())
def test_the_reader_returns_or_refuses_whatever_a_field_holds(rules, data):
    lines = holder = lines_of(stopped_at(14))
    while True:
        key = data.draw(
            st.sampled_from([*holder] if isinstance(holder, dict) else range(len(holder)))
        )
        inner = holder[key]
        if not (inner and isinstance(inner, dict | list) and data.draw(st.integers(0, 5))):
            break
        holder = inner
    holder[key] = data.draw(VALUES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine, "RULES_VERSION", rules)
        returns_or_refuses(joined(lines))


def returns_or_refuses(record):
    try:
        history = verified(record).history
    except BadRecord as refusal:
        outcome = str(refusal).startswith(("Line ", "This is not a Citadels record"))
    else:
        outcome = history[-1].ended
    assert outcome


def test_a_record_cannot_be_padded_without_end():
    history = list(sample()[:5])
    for _ in range(5000):
        history.append(evolve(history[-1], Extended(1), history[-1].at))
    assert "too many events" in fault(record_of(history))


def test_a_record_begins_with_a_creation_has_a_start_and_a_move_in_each_play():
    header, created, seated, *rest = lines_of(stopped_at(6))
    stopped = rest[-1] | {"revision": 2}
    assert "does not create" in fault(joined([header, seated | {"revision": 1}]))
    assert "without having started" in fault(joined([header, created, stopped]))
    del rest[2]["event"]["play"]["move"]
    assert "revision 5: it has no move" in fault(joined([header, created, seated, *rest]))


def test_facts_under_older_rules_must_still_fit_the_board(monkeypatch):
    lines = lines_of(stopped_at(6))
    theft = {"fact": "gold", "source": "purse 2", "target": "purse 1", "count": 9, "cause": "thief"}
    lines[5]["event"]["play"]["facts"].append(theft)
    monkeypatch.setattr(engine, "RULES_VERSION", 2)
    assert "revision 5: its facts do not fit" in fault(joined(lines))
