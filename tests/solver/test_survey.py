"""Surveys: their order, resuming them, and running them on Dask."""

import sys
from collections import Counter

import pytest

from cardlog.engine import CardlogError, InputError
from cardlog.replays import Verdict
from cardlog.replays.solving import survey as surveying
from cardlog.replays.solving.survey import survey, win_rate


def alone(first=1, last=4500, **options):
    return list(survey("doublet-cell", first, last, jobs=1, **options))


def test_processes_keep_the_order():
    found = list(survey("doublet-cell", 1, 5000, jobs=2))
    assert [row.deal for row in found] == list(range(1, 5001))
    assert [number for number, verdict in found if verdict == "winnable"] == [2217, 4995]


def test_the_time_is_for_each_deal():
    assert list(survey("freecell", 11982, 11982, seconds=0.001)) == [(11982, Verdict.UNKNOWN)]


@pytest.mark.parametrize("cut", [0, 1, 1999, 2003, 2005])
def test_resuming_seeks_only_what_is_missing(tmp_path, monkeypatch, cut):
    path = tmp_path / "progress"
    whole = alone(last=4000, resume=path)
    path.write_bytes(path.read_bytes()[: -cut or None])
    sought, judge = [], surveying.judge_deal
    monkeypatch.setattr(
        surveying, "judge_deal", lambda *a, **k: sought.append(a[1]) or judge(*a, **k)
    )
    assert alone(last=4010, resume=path)[:4000] == whole
    assert sought == list(range(4001 - min(cut, 2000), 4011))
    assert alone(last=3000, resume=path) == whole[:3000]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("my notes\n", "not a survey's file"),
        ("cardlog survey: doublet-cell cells=5 seconds=5 first=1", "another survey"),
        ("cardlog survey: doublet-cell cells=4 seconds=5 first=1\n0 uu\n3 u", "damaged at line 3"),
    ],
)
def test_another_file_is_left_alone(tmp_path, text, problem):
    path = tmp_path / "progress"
    path.write_text(text)
    with pytest.raises(InputError, match=problem):
        alone(resume=path)
    assert path.read_text() == text


def test_the_interval_is_wilsons_and_widens_for_unknown_deals():
    won, lost = Verdict.WINNABLE, Verdict.UNWINNABLE
    assert win_rate(Counter({won: 50, lost: 50})) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert win_rate(Counter({lost: 10})) == pytest.approx((0, 0.2775), abs=1e-4)
    unsure = Counter({won: 50, Verdict.UNKNOWN: 50})
    assert win_rate(unsure) == pytest.approx((0.4038, 1), abs=1e-4)


def test_a_scheduler_needs_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match="Dask, which is not installed"):
        list(survey("freecell", 1, 2, scheduler="never used"))


def test_a_cluster_gives_the_same_verdicts(monkeypatch):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        address = cluster.scheduler_address
        assert list(survey("doublet-cell", 1, 4500, scheduler=address)) == alone()
        with distributed.Client(cluster) as client:
            client.retire_workers(close_workers=True, n=1)
        monkeypatch.setattr(surveying, "_CLUSTER_WAIT", 0.5)
        with pytest.raises(CardlogError, match="failed"):
            list(survey("doublet-cell", 1, 2, scheduler=address))
    with pytest.raises(InputError, match="cannot reach"):
        list(survey("doublet-cell", 1, 2, scheduler=address))
