"""Surveys: their order, resuming them, and running them on Dask."""

import sys
from collections import Counter
from itertools import islice

import pytest

from cardlog.engine import CardlogError, InputError
from cardlog.replays import Verdict
from cardlog.replays.solving import survey as surveying
from cardlog.replays.solving.survey import survey, survey_rows, win_rate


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
        ("cardlog survey: doublet-cell cells=4 seconds=5 first=1\n0 7 uu", "damaged at line 2"),
        ("cardlog survey: doublet-cell cells=4 seconds=5 first=1\n0 7,, uu", "damaged at line 2"),
        ("cardlog survey: doublet-cell cells=4-5 seconds=5 first=1", "another survey"),
    ],
)
def test_another_file_is_left_alone(tmp_path, text, problem):
    path = tmp_path / "progress"
    path.write_text(text)
    with pytest.raises(InputError, match=problem):
        alone(resume=path)
    assert path.read_text() == text


def test_a_range_of_cells_gives_what_each_number_gives_alone():
    rows = list(survey_rows("doublet-cell", 1, 900, range(6, 9), jobs=2))
    assert [row[:2] for row in rows] == [(n, c) for n in range(1, 901) for c in (6, 7, 8)]
    for cells in (6, 7, 8):
        own = list(survey_rows("doublet-cell", 1, 900, cells, jobs=1))
        assert [row for row in rows if row.cells == cells] == own
    assert all(row.positions for row in rows if row.verdict == "winnable")
    assert len({row.verdict for row in rows}) == 2


def test_a_range_resumes_from_any_byte_with_its_positions(tmp_path):
    def rows(last, **options):
        return list(survey_rows("doublet-cell", 1, last, range(10, 13), jobs=1, **options))

    path = tmp_path / "progress"
    assert rows(4, resume=path) == rows(4)
    kept = path.read_bytes()
    for size in range(kept.index(b"\n"), len(kept) + 1):
        path.write_bytes(kept[:size])
        for last in (6, 6, 2):
            assert rows(last, resume=path) == rows(last)


def test_a_file_from_release_1_is_carried_on(tmp_path):
    path = tmp_path / "progress"
    path.write_text("cardlog survey: doublet-cell cells=4 seconds=5 first=2215\n0 u?")
    for _ in range(2):
        *old, new = survey_rows("doublet-cell", 2215, 2217, resume=path)
        assert old == [(2215, 4, "unwinnable", None), (2216, 4, "unknown", None)]
        assert new.verdict == "winnable" and new.positions > 0


def test_the_command_reports_each_number_of_cells(cli):
    line = "survey Doublet-Cell --deals 1-40 -j 1 --cells"
    assert cli(f"{line} 9-10").out == cli(f"{line} 9").out + cli(f"{line} 10").out
    rows = cli(f"{line} 9-10 --json").json
    assert set(rows[0]) == {"variant", "house_rules", "deal", "cells", "verdict", "positions"}
    assert {(row["variant"], row["cells"]) for row in rows} == {
        ("doublet-cell", 9),
        ("doublet-cell", 10),
    }
    won = [f"{row['deal']} {row['cells']}" for row in rows if row["verdict"] == "winnable"]
    assert cli(f"{line} 9-10 --only winnable").out.splitlines() == won != []


@pytest.mark.parametrize(
    ("rest", "problem"),
    [
        ("freecell --cells 8-3", "Write 3-8"),
        ("freecell --cells 3-13", "12"),
        ("freecell --cells 3-99999999999999999999", "12"),
        ("freecell --cells few", "range of cells"),
        ("eight-off --cells 3-8", "7"),
    ],
)
def test_a_bad_range_of_cells_is_refused_before_any_work(cli, rest, problem):
    ran = cli(f"survey {rest} --deals 1 --json")
    assert (ran.status, ran.out) == (2, "")
    assert problem in ran.err


def test_an_interrupted_range_goes_on_from_the_unfinished_deal(cli, monkeypatch):
    def interrupted(*arguments, **options):
        yield from islice(survey_rows(*arguments, **options), 7)
        raise KeyboardInterrupt

    monkeypatch.setattr(surveying, "survey_rows", interrupted)
    ran = cli("survey doublet-cell --deals 1-9 --cells 5-7")
    assert ran.status == 130
    for words in ("5 cells, deals 1-3", "6 cells, deals 1-2", "use --deals 3-9"):
        assert words in ran.err


def test_each_summary_of_a_range_names_its_cells_even_the_usual_ones(cli):
    assert "Cell with 4 cells, deals" in cli("survey doublet-cell --deals 1-2 --cells 3-5 -j 1").out
    assert "Cell, deals" in cli("survey doublet-cell --deals 1-2 --cells 4 -j 1").out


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
