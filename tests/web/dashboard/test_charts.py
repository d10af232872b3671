from hypothesis import given, settings
from hypothesis import strategies as st

from shopmem.web.dashboard import charts

NAMES = ["conversations", "turns", "outcome.matched", "outcome.miss", "clicks", "cost"]
WEEK = range(107, 114)


@settings(max_examples=50)
@given(
    st.dictionaries(st.integers(100, 113), st.dictionaries(st.sampled_from(NAMES), st.integers(0, 10**9))),
    st.sampled_from([0, 0.03, 5, 1e4]),
)
def test_every_mark_and_the_budget_fit_the_plot(by_day, budget):
    for measure in charts.BY_DAY:
        chart = charts.chart(measure, by_day, WEEK, budget if measure is charts.SPEND else 0)
        heights = [chart.limit, *(mark.height for mark in chart.marks)]
        assert all(0 <= round(height, 6) <= 100 for height in heights if height is not None)


def test_a_day_that_is_not_over_does_not_look_like_a_fall():
    steady = {day: {"conversations": 100} for day in range(100, 113)} | {113: {"conversations": 2}}
    assert charts.chart(charts.CONVERSATIONS, steady, WEEK).change == 0


def test_a_day_without_searches_is_a_gap_and_not_a_rate_of_nothing():
    by_day = {107: {"outcome.matched": 1}, 108: {"outcome.miss": 1}, 110: {"outcome.matched": 2}}
    chart = charts.chart(charts.MATCH_RATE, by_day, WEEK)
    assert (chart.headline, chart.line) == ("75%", "M7.14,0.0h0L21.43,100.0M50.00,0.0h0")


def test_a_count_of_one_is_worded_as_one():
    totals = {"turns": 1, "outcome.matched": 1, "responder.claude": 1, "cost": 9}
    captions = [charts.chart(measure, {1: totals}, range(1, 2)).caption for measure in charts.BY_DAY]
    assert {"1 message, answered in 0 ms on average", "of 1 search", "for 1 reply"} <= set(captions)
