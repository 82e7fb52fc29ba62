"""Rates from totals."""

import pytest

from netres.dashboard.rates import WEEK, Rates, Sample
from netres.dashboard.upkeep import rest_from_ranking


def recorded(total, seconds, step=1):
    rates = Rates()
    for time in range(0, seconds + 1, step):
        rates.add(Sample(1_000_003 + time, total(time), 2 * total(time)))
    return rates


@pytest.mark.parametrize("span", [60, 120, 3600, 86_400, WEEK])
@pytest.mark.parametrize("seconds", [1, 100, 20_000])
def test_a_steady_crawl_has_one_rate_over_any_span(span, seconds):
    rates = recorded(lambda time: 5000 + 3 * time, seconds)
    points = rates.series(span)
    assert 1 <= len(points) <= 61 and points[-1].time == 1_000_003 + seconds
    assert {point[1:] for point in points} == {rates.lately()[1:]} == {(180, 360)}


def test_a_crawl_that_stopped_stays_in_the_past():
    rates = recorded(lambda time: min(time, 3600), 86_400, step=5)
    points = rates.series(86_400)
    assert (points[1].stored, points[-1].stored, rates.lately().stored) == (60, 0, 0)


def test_deleted_items_and_a_clock_set_back_give_no_negative_rate():
    rates = recorded(lambda time: 100 - time, 50)
    rates.add(Sample(5, 10**6, 10**6))
    assert {point[1:] for point in rates.series(60)} == {(0, 0)}


def test_ranking_takes_little_from_a_crawl_and_follows_its_end_soon():
    assert rest_from_ranking(0.01, crawling=True) == 20
    assert rest_from_ranking(30, crawling=True) == 3000
    assert rest_from_ranking(30, crawling=False) == 30
