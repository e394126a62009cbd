"""Verdicts over a range of deals, on this machine's cores or on a Dask cluster."""

import math
import os
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from ...engine import CardlogError, InputError, deal
from ...engine.arguments import explains_arguments
from ...engine.errors import explaining_os_errors, leave_out
from ...engine.house_rules import HouseRules, house_rules_of, write_house_rules
from ...engine.solver import Budget, Verdict, judge_deal
from ...engine.solver.kernels import is_dug
from ...engine.variants import find_variant
from ...engine.wording import quote
from ..workers import in_order
from .budgets import chosen_kernel, warn_if_slow
from .time_limits import SURVEY_SECONDS, check_seconds, deadline

_CLUSTER_WAIT = 10
_TITLE = "cardlog survey: "
_LETTERS = {Verdict.WINNABLE: "w", Verdict.UNWINNABLE: "u", Verdict.UNKNOWN: "?"}
_VERDICTS = {letter: verdict for verdict, letter in _LETTERS.items()}
_BATCH = re.compile(r"([0-9]{0,10})(?: ([0-9,]*))??(?: ([wu?]*))?")
_ELSEWHERE = "Name a new file to start afresh."
_WRITABLE = "Name a file that you can write."

# A verdict, and how many positions were searched for it, if that is known.
Outcome = tuple[Verdict, int | None]
Work = Callable[[range], list[Outcome]]


class Surveyed(NamedTuple):
    """One deal's verdict."""

    deal: int
    verdict: Verdict


class SurveyRow(NamedTuple):
    """One deal's verdict with some number of cells, and how many positions were searched for it.

    That is 0 if a quick scan settled the deal, and None if it is from release 1's `resume` file.
    """

    deal: int
    cells: int
    verdict: Verdict
    positions: int | None


@explains_arguments
def survey(
    variant: str,
    first: int,
    last: int,
    cells: int | None = None,
    *,
    seconds: float = SURVEY_SECONDS,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: str | os.PathLike[str] | None = None,
    house_rules: HouseRules | None = None,
) -> Iterator[Surveyed]:
    """The verdicts of deals `first` to `last`, in order, with `seconds` for each.

    The work goes to `jobs` processes (by default one a core), or to the Dask `scheduler` at this
    address. Verdicts are kept in the file `resume`, and those already there are not sought again.
    Raises `InputError` for a deal or a setting that cannot be, or another survey's `resume` file.
    """
    rows = survey_rows(
        variant,
        first,
        last,
        cells,
        seconds=seconds,
        jobs=jobs,
        scheduler=scheduler,
        resume=resume,
        house_rules=house_rules,
    )
    return (Surveyed(row.deal, row.verdict) for row in rows)


@explains_arguments
def survey_rows(
    variant: str,
    first: int,
    last: int,
    cells: int | range | None = None,
    *,
    seconds: float = SURVEY_SECONDS,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: str | os.PathLike[str] | None = None,
    house_rules: HouseRules | None = None,
) -> Iterator[SurveyRow]:
    """As `survey`, but each deal has a row for each number of `cells` in a range.

    >>> rows = survey_rows("doublet-cell", 2217, 2217, range(3, 5))
    >>> [(row.cells, str(row.verdict)) for row in rows]
    [(3, 'unwinnable'), (4, 'winnable')]
    """
    row = find_variant(variant)
    if not isinstance(cells, range):
        fewest = deal(variant, first, cells).rules.cells
        cells = range(fewest, fewest + 1)
    if not cells or cells.step != 1:
        raise InputError(f"cannot survey the cells in {cells}", "Give one such as range(3, 9).")
    rules = deal(variant, first, cells[0], house_rules=house_rules).rules
    deal(variant, last, cells[-1])
    if first > last:
        raise InputError(f"the deals {first}-{last} run backwards", f"Write {last}-{first}.")
    check_seconds(seconds)
    if jobs is not None and jobs < 1:
        raise InputError(f"cannot work with {jobs} jobs", "Give 1 or more.")
    if jobs is not None and scheduler is not None:
        raise InputError("a cluster has its own number of workers", remedy=leave_out("jobs"))
    changed = house_rules_of(row, rules)
    work = partial(_judge, row.name, first, cells, changed, seconds)
    warn_if_slow()
    # A batch is worth about a tenth of a second, to outweigh sending it to a worker.
    size = 2000 if is_dug(rules) else 2
    spelt = f"{cells[0]}-{cells[-1]}" if len(cells) > 1 else cells[0]
    settings = f"{row.name} cells={spelt} seconds={seconds:g} first={first}"
    settings = f"{settings} {write_house_rules(changed)}".rstrip()
    total, path = (last - first + 1) * len(cells), Path(resume) if resume else None

    def results() -> Iterator[Outcome]:
        with closing(Journal(path, settings)) if path else nullcontext() as journal:
            known = journal.judged[:total] if journal else []
            yield from known
            starts = range(len(known), total, size)
            batches = (range(start, min(start + size, total)) for start in starts)
            workers = min(jobs or _cores(), len(starts))
            if scheduler is not None and starts:
                done = _on_cluster(work, batches, scheduler)
            else:
                done = in_order(work, batches, workers) if workers > 1 else map(work, batches)
            for index, judged in enumerate(done):
                if journal:
                    journal.add(starts[index], judged)
                yield from judged

    return (SurveyRow(*_case(first, cells, n), *judged) for n, judged in enumerate(results()))


def _case(first: int, cells: range, index: int) -> tuple[int, int]:
    """A row's deal and cells. It goes deal by deal, so that a survey can be carried further."""
    deals_before, slot = divmod(index, len(cells))
    return first + deals_before, cells[slot]


@explains_arguments
def win_rate(counts: Counter[Verdict]) -> tuple[float, float]:
    """Wilson's 95% interval for the share of deals that can be won, from a count of verdicts.

    Unknown deals count as lost for its lower end, and as won for its upper end.
    """
    total, z = counts.total(), 1.96

    def lowest(hits: int) -> float:
        spread = z * math.sqrt(hits * (total - hits) / total + z * z / 4)
        return max(0.0, (hits + z * z / 2 - spread) / (total + z * z))

    return lowest(counts[Verdict.WINNABLE]), 1 - lowest(counts[Verdict.UNWINNABLE])


def _judge(
    variant: str, first: int, cells: range, changed: HouseRules, seconds: float, rows: range
) -> list[Outcome]:
    judged: list[Outcome] = []
    for index in rows:
        allowed = Budget(stop=deadline(seconds), kernel=chosen_kernel())
        verdict = judge_deal(variant, *_case(first, cells, index), allowed, house_rules=changed)
        judged.append((verdict, allowed.spent))
    return judged


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _on_cluster(work: Work, batches: Iterable[range], address: str) -> Iterator[list[Outcome]]:
    """`map` on Dask, with only a few batches for each worker taken ahead of the results."""
    running: deque[Any] = deque()
    with _connect(address) as client:
        try:
            client.wait_for_workers(1, timeout=_CLUSTER_WAIT)
            ahead = 0
            for index, batch in enumerate(batches):
                if index % 100 == 0:
                    ahead = 8 * max(1, sum(client.nthreads().values()))
                running.append(client.submit(work, batch, pure=False))
                while len(running) >= ahead:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        # Dask's errors share no base class, and a worker's own come back as they are.
        except Exception as error:
            raise CardlogError(
                f"the cluster at {quote(address)} failed: {error or type(error).__name__}",
                "Check that it has workers, each with this version of cardlog.",
            ) from None


def _connect(address: str) -> Any:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise InputError(
            "a scheduler needs Dask, which is not installed",
            'In your clone of cardlog, run `pipx install ".[dask]"` or'
            ' `uv tool install ".[dask]"` after uninstalling it, or `pip install ".[dask]"`.',
        ) from None
    try:
        # Given no address, Dask would start a cluster of its own.
        distributed.comm.get_address_host_port(address)
        return distributed.Client(address, timeout=_CLUSTER_WAIT, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise InputError(
            f"cannot reach a Dask scheduler at {quote(str(address))}",
            "Give the address that `dask scheduler` prints, such as tcp://HOST:8786.",
        ) from None


class Journal:
    """The file from which an interrupted survey resumes. `judged` is what it held when opened.

    Its first line holds the settings. Each further line holds how many verdicts came before it,
    the positions searched for each of its own (not in files of release 1), and a letter for each.
    The letters come last and the newline first, so a line that a crash cut short is still true.
    """

    def __init__(self, path: Path, settings: str) -> None:
        self._path = path
        self._explained = partial(explaining_os_errors, f"cannot use {path}", _WRITABLE)
        self.judged: list[Outcome] = []
        with self._explained():
            text = path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""
            if text:
                self._read(text.splitlines(), settings)
            self._file = path.open("ab", buffering=0)
            if not text:
                self._file.write((_TITLE + settings).encode())

    def close(self) -> None:
        self._file.close()

    def add(self, before: int, judged: Sequence[Outcome]) -> None:
        counts = ",".join(str(positions) for _, positions in judged)
        letters = "".join(_LETTERS[verdict] for verdict, _ in judged)
        with self._explained():
            self._file.write(f"\n{before} {counts} {letters}".encode())

    def _read(self, lines: list[str], settings: str) -> None:
        if not lines[0].startswith(_TITLE):
            raise InputError(f"{self._path} is not a survey's file", _ELSEWHERE)
        if (theirs := lines[0].removeprefix(_TITLE).strip()) != settings:
            raise InputError(
                f"{self._path} is for another survey: {quote(theirs, 100)}",
                "Repeat those settings, or name a new file.",
            )
        for number, line in enumerate(lines[1:], 2):
            batch = _BATCH.fullmatch(line.strip())
            if batch and not batch[3]:
                continue
            if not batch or int(batch[1]) > len(self.judged) or not (found := _read_batch(batch)):
                raise InputError(f"{self._path} is damaged at line {number}", _ELSEWHERE)
            self.judged += found[len(self.judged) - int(batch[1]) :]


def _read_batch(batch: re.Match[str]) -> list[Outcome]:
    """A line's verdicts, or none if its positions do not fit them."""
    verdicts = [_VERDICTS[letter] for letter in batch[3]]
    if batch[2] is None:
        return [(verdict, None) for verdict in verdicts]
    counts = batch[2].split(",")
    if len(counts) < len(verdicts) or not all(0 < len(count) < 20 for count in counts):
        return []
    return list(zip(verdicts, map(int, counts), strict=False))
