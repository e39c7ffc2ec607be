"""Reviews, hints and live chances."""

import asyncio
import shutil
from contextlib import aclosing
from copy import deepcopy
from pathlib import Path

import pytest

from citadels import engine
from citadels.services.games import stored_games
from citadels.services.review import reviews, thinking
from citadels.services.review.version import digest_of
from citadels.services.runtime.pool import JobFailed, ProcessPool
from tests.postgres import sql
from tests.services.callers import refused
from tests.services.endings import LAST_ROUND, last_round, thrown_away
from tests.services.stages import duel, lobby
from tests.services.tournaments.test_running import Cup
from tests.waiting import until


@pytest.fixture
def jobs_run(monkeypatch):
    """The jobs that pools were given. They run in a thread, which spares starting a process."""
    given = []

    async def run(pool, party, job):
        given.append(job)
        return await asyncio.to_thread(job)

    monkeypatch.setattr(ProcessPool, "run", run)
    monkeypatch.setattr(thinking, "PART_SECONDS", 0)
    monkeypatch.setattr(reviews, "_READ_SECONDS", 0.05)
    monkeypatch.setattr(reviews, "_STINT_SECONDS", 0.1)
    return given


async def review(caller, game_id, **fields):
    responses = [one async for one in caller.ReviewGame(game_id=game_id, **fields)]
    assert responses[-1].reviewed_revision == responses[-1].last_revision
    return [moment for response in responses for moment in response.moments]


async def test_a_review_finds_the_mistake_and_words_the_better_move(anyone, ann):
    game_id, revision = await thrown_away(ann)
    moments = await review(anyone, game_id, language="fr")
    played = [update.revision for update in await ann.replay(game_id) if update.HasField("view")]
    assert [moment.revision for moment in moments] == played
    assert list(moments[-1].chances) == [0, 1, 0, 0]
    assert any(moment.turning_point for moment in moments)

    [verdict] = [moment.verdict for moment in moments if moment.revision == revision]
    assert (verdict.mistake, verdict.played.notation) == (True, "end")
    asked = await ann.now(game_id, revision=revision - 1, language="fr")
    labels = {offer.notation: offer.label for offer in asked.view.prompt.offers}
    assert verdict.best.label == labels[verdict.best.notation] != labels["end"]
    assert verdict.reason.startswith(
        "Ainsi, la cité est achevée la première, pour 4 points. Ce coup"
    )
    [last] = [one async for one in anyone.ReviewGame(game_id=game_id, after_revision=revision)]
    own = last.summaries[0]
    assert (own.seat, own.decisions, own.accuracy, own.costliest) == (1, 2, 0.5, [revision])
    resumed = await review(anyone, game_id, language="fr", after_revision=revision)
    assert resumed == [moment for moment in moments if moment.revision > revision]


async def test_readers_on_two_nodes_share_one_review(
    node, jobs_run, database_url, monkeypatch, operator
):
    async with node(limits={"reviews_per_minute": 1}) as one, node() as other:
        ann = await one.player("Ann")
        game_id, _ = await thrown_away(ann)
        first, second = await asyncio.gather(review(one, game_id), review(other, game_id))
        assert first == second == await review(one, game_id)
        assert len(jobs_run) == len(first)

        with refused("RATE_LIMITED", "new reviews"):  # which the first may have spent already
            for _ in range(2):
                await review(one, (await thrown_away(ann))[0])

        jobs_run.clear()
        monkeypatch.setattr(reviews, "reviewer_version", lambda: "newer")
        assert await review(other, game_id) == first
        assert len(jobs_run) == len(first)

    await operator.prune(-60_000, dry_run=False)
    assert sql(database_url, "SELECT * FROM reviews") == []
    async with node() as later:
        with refused("GAME_NOT_FOUND"):
            await review(later, game_id)


async def test_an_import_a_fork_and_an_aborted_game_are_reviewed(ann, jobs_run, operator):
    def judged(moments):
        return [(one.verdict.played.notation, one.verdict.mistake) for one in moments if one.seat]

    game_id, mistake = await thrown_away(ann)
    whole = await review(ann, game_id)
    imported = await ann.ImportGame(record=(await ann.ExportGame(game_id=game_id)).record)
    again = await review(ann, imported.game.id)
    assert (judged(again), again[0]) == (judged(whole), whole[0])

    options = {"bots": ["greedy"] * 3, "start_when_full": True, "bot_pace": {"seconds": 60}}
    fork = (await ann.ForkGame(game_id=game_id, revision=mistake - 1, options=options)).game.id
    assert (await ann.GetHint(game_id=fork)).best.move.verb in ("build", "income")
    await ann.answer(await ann.now(fork), "end")
    await operator.abort(fork)
    moments = await review(ann, fork)
    assert judged(moments) == [("end", True)]
    assert 0 < moments[-1].chances[1] < 1  # nobody won


async def test_work_pauses_with_no_reader_and_goes_on_where_it_stopped(
    ann, jobs_run, database_url, monkeypatch
):
    def is_idle():
        return not sql(database_url, "SELECT * FROM jobs WHERE kind = 'review'")

    game_id, _ = await thrown_away(ann)
    with monkeypatch.context() as patch:
        patch.setattr(reviews, "_READ_SECONDS", 60)  # so the reader asks only once
        patch.setattr(reviews, "_STINT_SECONDS", 0.001)
        async with aclosing(ann.ReviewGame(game_id=game_id)) as stream:
            await anext(stream)
            await until(lambda: jobs_run and is_idle())
    assert sql(database_url, "SELECT cardinality(moments) FROM reviews") == [(1,)]
    whole = await review(ann, game_id)
    assert len(jobs_run) == len(whole) > 5


async def test_a_review_and_live_chances_end_on_the_result_of_a_resignation(ann, ben, jobs_run):
    game_id = await duel(ann, ben)
    await ann.Resign(game_id=game_id)
    update, moments = await ben.now(game_id), await review(ben, game_id)
    expected = [float(seat.seat in update.game.winners) for seat in update.game.seats]
    assert 0 < moments[0].chances[0] < 1
    assert (moments[-1].revision, moments[-1].chances) == (update.revision, expected)
    assert (await ben.GetChances(game_id=game_id)).chances == expected


def test_stored_reviews_outlive_a_comment_but_not_a_change_to_sampling(tmp_path):
    root = Path(engine.__file__).parents[1]
    shutil.copytree(root, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.pyc"))
    file, before = tmp_path / "engine/sampling.py", digest_of([root])
    source = file.read_text("utf-8")
    file.write_text("# A comment.\n\n" + source.replace('"""One ', '"""A '), "utf-8")
    assert digest_of([tmp_path]) == before
    file.write_text(source.replace("randbytes(32)", "randbytes(16)"), "utf-8")
    assert digest_of([tmp_path]) != before


async def test_a_review_that_keeps_failing_rests_for_an_hour(ann, jobs_run, database_url):
    game_id, _ = await thrown_away(ann)
    failures = []

    async def fail(*job):
        failures.append(job)
        raise JobFailed

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ProcessPool, "run", fail)
        for _ in range(2):
            with refused("INTERNAL", "in an hour"):
                await review(ann, game_id)
    assert len(failures) == 3
    sql(database_url, "UPDATE reviews SET failed_at = failed_at - interval '1 hour'")
    assert await review(ann, game_id)


async def test_only_a_short_game_that_was_played_and_ended_is_reviewed(ann, monkeypatch):
    running, never = await last_round(ann), await lobby(ann)
    with refused("GAME_NOT_STARTED"):
        await ann.GetChances(game_id=never)
    await ann.CancelGame(game_id=never)
    with refused("GAME_NOT_STARTED"):
        await review(ann, never)
    with refused("GAME_NOT_ENDED"):
        await review(ann, running)
    monkeypatch.setattr(stored_games, "MOST_PLAYS", 3)
    with refused("TOO_LARGE", "3 events"):
        await ann.GetHint(game_id=running)
    await ann.CancelGame(game_id=running)
    with refused("TOO_LARGE", "3 events"):
        await review(ann, running)


async def test_hints_win_the_game_and_are_counted_once_each(node, jobs_run):
    async with node(limits={"hints_per_minute": 1}) as anyone:
        ann = await anyone.player("Ann")
        game_id = await last_round(ann)
        asked = await ann.answer(await ann.now(game_id), "take_gold")
        hint = await ann.GetHint(game_id=game_id)
        assert hint == await ann.GetHint(game_id=game_id, prompt_revision=asked.revision)
        assert (len(jobs_run), hint.prompt_revision) == (1, asked.revision)
        assert hint.best.move.verb in ("build", "income")
        assert hint.reason
        assert hint.best.label in [offer.label for offer in asked.view.prompt.offers]
        await ann.answer(asked, hint.best.move)
        with refused("PROMPT_CLOSED"):
            await ann.GetHint(game_id=game_id, prompt_revision=asked.revision)
        with refused("RATE_LIMITED", "hints"):
            await ann.GetHint(game_id=game_id)


async def test_there_is_no_hint_where_a_person_or_a_rating_is_at_stake(ann, ben):
    left = await duel(ann, ben)
    await ben.LeaveGame(game_id=left)
    clock = {"seconds": 600}
    rated = await lobby(ann, bots=["greedy"], start_when_full=True, rated=True, time_limit=clock)
    for game_id in await duel(ann, ben), left, rated:
        assert not (await ann.now(game_id)).game.allows_hints
        with refused("HINT_NOT_ALLOWED"):
            await ann.GetHint(game_id=game_id)
    waiting = await last_round(ann, seat=2, bot_pace={"seconds": 60})
    assert (await ann.now(waiting)).game.allows_hints
    with refused("NOT_YOUR_MOVE"):
        await ann.GetHint(game_id=waiting)


async def test_there_is_no_hint_in_a_tournament_even_among_bots(ann, ben, eve):
    cup = await Cup.of(ann, ann, ben, eve)
    await cup.start()
    [table] = [table for table in (await cup.round(1)).tables if len(table.player_ids) == 1]
    [alone] = [caller for caller in (ann, ben, eve) if caller.id in table.player_ids]
    assert not (await alone.now(table.game_id)).game.allows_hints
    with refused("HINT_NOT_ALLOWED"):
        await alone.GetHint(game_id=table.game_id)


async def test_hints_and_chances_do_not_depend_on_what_their_viewer_cannot_see(
    anyone, ann, jobs_run
):
    other_rival, other_hand = deepcopy(LAST_ROUND), deepcopy(LAST_ROUND)
    other_rival["seats"][1]["hand"] = ["fortress"]
    other_hand["seats"][0]["hand"] = ["temple"]
    games = [await last_round(ann, position=one) for one in (LAST_ROUND, other_rival, other_hand)]
    assert jobs_run == []

    chances = await asyncio.gather(
        *[caller.GetChances(game_id=game) for game in games for caller in (anyone, ann, anyone)]
    )
    assert all(one == chances[0] for one in chances)
    assert sum(chances[0].chances) == pytest.approx(1, abs=0.001)
    assert len(jobs_run) == len(games)

    first, twin, knowing = [await ann.GetHint(game_id=game) for game in games]
    assert first == twin != knowing
