import itertools

from hypothesis import given
from hypothesis import strategies as st

from shopmem.memory.clocks import Clock

lengths = st.integers(1, 50)
changes = st.lists(st.tuples(st.integers(1, 30), lengths), max_size=6)


def settings_over_time(first, changes):
    """(from when, length, the clock as it then stands)."""
    clock, now = Clock(first), 0
    yield now, first, clock
    for wait, length in changes:
        now += wait
        clock = clock.set_to(length, now)
        yield now, length, clock


@given(lengths, changes, st.integers(0, 200))
def test_a_record_lives_for_the_shortest_length_since_it_began(first, changes, began):
    history = list(settings_over_time(first, changes))
    replaced_at = [since for since, _, _ in history[1:]] + [float("inf")]
    in_force = [length for (_, length, _), until in zip(history, replaced_at, strict=True) if began <= until]
    assert history[-1][2].end(began) == began + min(in_force)


@given(lengths, changes, st.integers(0, 200), st.integers(0, 300))
def test_the_cutoff_says_exactly_what_has_ended(first, changes, began, now):
    *_, (_, _, clock) = settings_over_time(first, changes)
    assert (began <= clock.cutoff(now)) == (clock.end(began) <= now)


@given(lengths, changes, st.integers(0, 200))
def test_no_change_extends_an_existing_record(first, changes, began):
    for (_, _, before), (now, _, after) in itertools.pairwise(settings_over_time(first, changes)):
        assert began > now or after.end(began) <= before.end(began)


def test_setting_the_same_length_again_changes_nothing():
    clock = Clock(10).set_to(30, now=5)
    assert clock.set_to(30, now=99) == clock
