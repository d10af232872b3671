"""What every back end must do."""

import asyncio
from dataclasses import replace

import pytest

from shopmem.records import Note
from shopmem.storage.protocol import SERVER, Counts, Cutoffs, Overdue
from shopmem.times import DAY
from tests.storage.records import ANN, BACKSTOP, BEN, NOTHING_EXPIRED, TODAY, T, load, sweep, write

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
async def sessions(storage):
    for session in (ANN, BEN):
        await storage.add_session("shop", session, BACKSTOP)


async def test_a_turn_comes_back_as_it_was_written(storage):
    written = write(subject="DAN DA DAN")
    assert await storage.add_turn("shop", written)
    stored = await load(storage)
    assert (stored.session, list(stored.turns)) == (replace(ANN, subject="DAN DA DAN"), [written.turn])
    assert await storage.entries("shop", ANN.reference) == [written.entry]
    assert await storage.tallies("shop", "totals", range(TODAY, TODAY + 1)) == {TODAY: {"turns": 1}}


async def test_stores_and_sessions_are_apart(storage):
    await storage.add_turn("shop", write())
    assert await load(storage, store="other") is None
    assert not await storage.add_turn("other", write())
    assert not (await load(storage, BEN)).turns


async def test_turns_beyond_the_window_are_deleted_and_the_rest_keep_their_order(storage):
    for number in range(9):
        await storage.add_turn("shop", write(turn_id=str(number), at=T - number))
    assert [turn.id for turn in (await load(storage)).turns] == list("345678")
    assert len(await storage.entries("shop", ANN.reference)) == 9
    assert (await sweep(storage, replace(NOTHING_EXPIRED, transcript=T))).turns == 6


async def test_of_turns_sent_at_once_with_one_id_only_one_is_written(storage):
    assert sum(await asyncio.gather(*(storage.add_turn("shop", write()) for _ in range(5)))) == 1
    assert len(await storage.entries("shop", ANN.reference)) == 1


async def test_an_expired_turn_does_not_reserve_its_id(storage):
    await storage.add_turn("shop", write())
    assert await storage.add_turn("shop", write(at=T + 5, cutoff=T))


async def test_erasure_takes_everything_and_beats_work_in_flight(storage):
    await storage.add_turn("shop", write(subject="Frieren"))
    await storage.put_notes("shop", ANN, [Note("summary", "text", since=T)], [], BACKSTOP)
    assert await storage.erase("shop", ANN.reference) == Counts(1, 1, 1, 1, 1)
    assert not await storage.add_turn("shop", write(turn_id="2"))
    assert not await storage.put_notes("shop", ANN, [Note("summary", "text")], [], BACKSTOP)
    await storage.add_action("shop", ANN.reference, "clicks")
    assert await load(storage) is None
    assert await storage.entries("shop", ANN.reference) == await storage.recent_turns("shop", 9) == []
    assert await sweep(storage, Cutoffs(T + 99, T + 99, T + 99, T + 99)) == Counts(sessions=1)


async def test_withdrawing_consent_erases_the_subject_and_voids_work_in_flight(storage):
    await storage.add_turn("shop", write(subject="Frieren"))
    assert await storage.revise_session("shop", replace(ANN, brief_since=T), [], [], BACKSTOP)
    assert await storage.add_turn("shop", write(turn_id="2", subject="Blue Lock"))
    assert not await storage.put_notes("shop", ANN, [Note("fact", "late")], [], BACKSTOP)
    assert not await storage.revise_session("shop", ANN, [], [], BACKSTOP)
    stored = await load(storage)
    assert (stored.session, list(stored.notes)) == (replace(ANN, brief_since=T, revision=1), [])


async def test_a_revision_with_consent_keeps_the_stored_subject(storage):
    await storage.add_turn("shop", write(subject="Frieren"))
    await storage.revise_session("shop", replace(ANN, keep_facts=True), [Note("fact", "M")], [], BACKSTOP)
    stored = await load(storage)
    assert stored.session == replace(ANN, subject="Frieren", keep_facts=True, revision=1)
    assert list(stored.notes) == [Note("fact", "M")]


async def test_a_session_that_regains_consent_leaves_the_transcripts_clock(storage):
    await storage.revise_session("shop", replace(ANN, brief_since=T), [], [], BACKSTOP)
    await storage.revise_session("shop", replace(ANN, revision=1), [], [], BACKSTOP)
    assert await sweep(storage, replace(NOTHING_EXPIRED, transcript=T + 1)) == Counts()


async def test_notes_are_replaced_and_dropped_by_name_and_loaded_only_on_request(storage):
    await storage.put_notes("shop", ANN, [Note("a", "1", since=T), Note("b", "2")], [], BACKSTOP)
    await storage.put_notes("shop", ANN, [Note("a", "3", until=T + 5)], ["b"], BACKSTOP)
    assert list((await load(storage)).notes) == [Note("a", "3", until=T + 5)]
    assert not (await storage.load("shop", ANN.reference, notes=False)).notes
    assert await sweep(storage, replace(NOTHING_EXPIRED, transcript=T)) == Counts()


@pytest.mark.parametrize(
    ("cutoffs", "expired"),
    [
        ({}, Counts()),
        ({"transcript": T}, Counts(turns=1, notes=1)),
        ({"transcript": T + 1}, Counts(turns=2, notes=1)),
        ({"now": T + 5}, Counts(notes=1)),
        ({"session": T}, Counts(turns=3, subjects=1, sessions=1, notes=3)),
        ({"transcript": T + 20}, Counts(turns=3, sessions=1, notes=1)),
        ({"transcript": T + 20, "session": T + 20}, Counts(turns=3, subjects=1, sessions=2, notes=3)),
        ({"anonymise": T + 1}, Counts(entries=2)),
    ],
)
async def test_a_sweep_deletes_exactly_what_is_overdue_and_only_once(storage, cutoffs, expired):
    for number in range(3):
        await storage.add_turn("shop", write(turn_id=str(number), at=T + number, subject="Frieren"))
    notes = [Note("summary", "", since=T), Note("case", "", until=T + 5), Note("size", "")]
    await storage.put_notes("shop", ANN, notes, [], BACKSTOP)
    await storage.revise_session("shop", replace(BEN, brief_since=T + 20), [], [], BACKSTOP)
    cutoffs = replace(NOTHING_EXPIRED, **cutoffs)
    assert (await storage.overdue("shop", cutoffs)).counts == expired
    assert await sweep(storage, cutoffs) == expired
    assert await sweep(storage, cutoffs) == Counts()
    assert await storage.overdue("shop", cutoffs) == Overdue()


async def test_overdue_says_how_late_the_oldest_record_is(storage):
    assert (await storage.overdue("shop", replace(NOTHING_EXPIRED, session=T + 25))).seconds == 25


async def test_entries_outlive_their_session_and_totals_outlive_entries(storage):
    await storage.add_turn(
        "shop", replace(write(), tallies={"totals": {"turns": 1}, "subjects": {"Frieren": 1}})
    )
    await sweep(storage, replace(NOTHING_EXPIRED, session=T))
    assert len(await storage.entries("shop", ANN.reference)) == 1
    days = range(TODAY - 1, TODAY + 2)
    assert await storage.tallies("shop", "subjects", days) == {TODAY: {"Frieren": 1}}
    await sweep(storage, replace(NOTHING_EXPIRED, anonymise=T + DAY))
    assert await storage.entries("shop", ANN.reference) == []
    assert await storage.tallies("shop", "subjects", days) == {}
    assert await storage.tallies("shop", "totals", days) == {TODAY: {"turns": 1}}


async def test_an_action_counts_against_the_latest_entry(storage):
    for turn_id in "12":
        await storage.add_turn("shop", write(turn_id=turn_id))
    for action in ("clicks", "clicks", "cart_adds"):
        await storage.add_action("shop", ANN.reference, action)
    entries = await storage.entries("shop", ANN.reference)
    assert [(entry.clicks, entry.cart_adds) for entry in entries] == [(0, 0), (2, 1)]


async def test_recent_turns_come_newest_first_with_their_sessions(storage):
    for number, session in enumerate([ANN, BEN, ANN]):
        await storage.add_turn("shop", write(session, str(number), T + number))
    assert [(who, turn.id) for who, turn in await storage.recent_turns("shop", 2)] == [(ANN, "2"), (BEN, "1")]


async def test_spending_at_once_loses_nothing(storage):
    totals = await asyncio.gather(
        *(storage.spend("shop", ["all", f"c{n % 2}"], 5, T + DAY) for n in range(10))
    )
    assert sorted(total for total, _ in totals) == list(range(5, 55, 5))
    assert await storage.spend("shop", ["c1", "all"], -5, T + DAY) == [20, 45]
    assert await storage.spend("other", ["all"], 0, T + DAY) == [0]


async def test_a_rate_counter_starts_again_in_its_next_window(storage):
    hits = [("a", T, T + 60), ("a", T, T + 60), ("b", T, T + 60), ("a", T + 60, T + 120)]
    assert [await storage.hit(*hit) for hit in hits] == [1, 2, 1, 1]


async def test_a_lease_has_one_holder_until_it_ends(storage):
    tries = [("a", T), ("b", T + 1), ("a", T + 2), ("b", T + 11), ("b", T + 12)]
    taken = [await storage.lease("job", holder, now, now + 10) for holder, now in tries]
    assert taken == [True, False, True, False, True]


async def test_values_are_kept_by_store(storage):
    await storage.put("shop", "name", b"\xff1")
    await storage.put(SERVER, "name", b"2")
    assert [await storage.get(store, "name") for store in ("shop", SERVER, "other")] == [b"\xff1", b"2", None]
    assert await storage.stores() == ["shop"]


async def test_the_audit_trail_drops_old_runs(storage):
    for number in range(4):
        await storage.add_run(T + number, f"run {number}", keep_since=T + number - 2)
    assert await storage.runs(9) == ["run 3", "run 2", "run 1"]
    assert await storage.runs(1) == ["run 3"]


async def test_recent_turns_are_the_latest_even_when_one_session_said_them_all(storage):
    await storage.add_turn("shop", write(BEN, at=T - 1))
    for number in range(40):
        await storage.add_turn("shop", write(turn_id=str(number), at=T + number, window=40))
    assert [turn.said_at - T for _, turn in await storage.recent_turns("shop", 30)] == [*range(39, 9, -1)]
