"""Checking that games are what they claim to be."""

from collections import Counter
from pathlib import Path
from typing import Any

import attrs
import typer

from ... import replays
from ...engine import InputError
from ...engine.wording import plural
from ...replays import Fault, Findings
from ...replays.front import credit, game_title
from ..as_json import pick
from ..call import Call, how_read
from ..command import command
from ..drawing.board import draw_board, top_marks
from ..drawing.position import status_word
from ..options import flag, option, targets_argument
from ..progress import Progress
from ..remedies import what_to_do
from ..running import explain
from ..shells import with_wildcards
from ..terminal import bold, dim, plain, say, say_file, say_json

_EXIT_STATUS = {"legal": 0, "illegal": 1, "tampered": 1, "unreadable": 2}
_ALL = flag("--all", "Every stored game.")


def _chosen(targets: list[str] | None, everything: bool, job: str) -> list[str]:
    if bool(targets) == everything:
        raise InputError(
            "--all takes no targets" if everything else f"there is nothing to {job}",
            "Name files, folders or stored games, or pass --all alone.",
        )
    return with_wildcards(targets or ())


@command(reads_files=True)
def audit(
    call: Call,
    targets: list[str] | None = targets_argument(),
    everything: bool = _ALL,
    jobs: int = option("N", "How many processes to use.", "--jobs", "-j", default=1),
) -> None:
    """Check every move of every game, and say where a record goes wrong.

    To hold a competition's entries to one deal and its rules, use `cardlog rank`.

    Example: cardlog audit from-a-friend.cardlog
    """
    targets = _chosen(targets, everything, "audit")
    reports = replays.audit(*targets, library=call.library, options=call.read_options, jobs=jobs)
    verdicts: Counter[str] = Counter()
    wins = 0
    with Progress() as progress:
        for report in reports:
            progress.clear()
            if call.as_json:
                say_json(report_json(report))
            else:
                say(*_draw(report))
            verdicts[report.verdict] += 1
            wins += report.verdict == "legal" and report.result == "won"
            progress.update(_summary(verdicts, wins))
    if verdicts.total() != 1:
        call.sum_up(bold(_summary(verdicts, wins)))
    raise typer.Exit(max((_EXIT_STATUS[verdict] for verdict in verdicts), default=0))


@command(reads_files=True)
def snapshot(
    call: Call,
    targets: list[str] | None = targets_argument(),
    folder: Path = option(
        "DIR", "Where the transcripts are kept.", "--dir", default=Path("__snapshots__")
    ),
    update: bool = flag("--update", "Write those that are missing or differ."),
    everything: bool = _ALL,
) -> None:
    """Replay games, and hold each to its snapshot. A failure shows the first move that differs.

    Example: cardlog snapshot games --update
    """
    targets = _chosen(targets, everything, "snapshot")
    outcomes: Counter[str] = Counter()
    status = 0
    for held in replays.snapshot(
        *targets, library=call.library, folder=folder, update=update, options=call.read_options
    ):
        outcomes[held.outcome] += 1
        failed = held.outcome in ("failed", "missing")
        status = max(status, explain(held.error) if held.error else int(failed))
        if call.as_json:
            error = held.error and held.error.message
            say_json(attrs.asdict(held) | {"file": str(held.file), "error": error})
        elif not held.error:
            outcome = typer.style(held.outcome, fg="red" if failed else "green", bold=True)
            say(f"{bold(plain(held.source))}: {outcome}  {dim(plain(str(held.file)))}")
            if held.difference:
                say_file(f"{held.difference}\n")
    if outcomes.total() != 1 or status:
        counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items())
        mend = " If the games are right, --update writes their snapshots."
        mend *= bool(outcomes["failed"] or outcomes["missing"])
        call.sum_up(bold(f"{counts or 'No games'}.") + mend)
    raise typer.Exit(status)


def _summary(verdicts: Counter[str], wins: int) -> str:
    faulty = [f"{verdicts[word]:,} {word}" for word in list(_EXIT_STATUS)[1:] if verdicts[word]]
    counts = ", ".join([f"{verdicts['legal']:,} legal ({wins:,} won)", *faulty])
    return f"Audited {plural(verdicts.total(), 'game')}: {counts}."


def report_json(report: Findings) -> dict[str, Any]:
    fields = pick(report, *attrs.fields_dict(Findings))
    return fields | {"fault": report.fault and _fault_json(report.fault)}


def _fault_json(fault: Fault) -> dict[str, Any]:
    fields = pick(fault, "move", "line", "column", "rule", "message")
    return fields | {"hint": what_to_do(fault.hint, fault.remedy)}


def _draw(report: Findings) -> list[str]:
    fault = report.fault
    verdict = typer.style(report.verdict, fg="red" if fault else "green", bold=True)
    if fault:
        outcome = f" at {fault.where}" if fault.where else ""
        details = [f"{plain(fault.message)} {dim(f'[{fault.rule}]')}"]
        details += [plain(hint)] if (hint := what_to_do(fault.hint, fault.remedy)) else []
    else:
        # Where the game stands may be far from where it was won or lost.
        elsewhere = report.status != report.result
        counts = [] if elsewhere else [plural(report.moves, "move")]
        counts += [plural(report.takebacks, "take-back")]
        counts += [plural(report.hints, "hint")] if report.hints else []
        counts += [plural(report.lines, "line")] if report.lines > 1 else []
        outcome = f", {status_word(report.result or '')}, {', '.join(counts)}"
        outcome += ", by a solver" * (report.solver and not elsewhere)
        where = "after the solver's moves" if report.solver else "where it stands"
        details = [f"the board at @{report.moves}, {where}, is {report.status}"] * elsewhere
    if report.variant:
        stored = report.format == "database"
        title = game_title(report.variant, report.deal, report.cells, report.house_rules)
        # On other lines, others may have made all the moves.
        title += ", started" * bool(report.player and report.lines > 1) + credit(report.player)
        details.append(dim(title if stored else f"{title}, {plain(how_read(report))}"))
    warning = typer.style("warning:", fg="yellow")
    details += [f"{warning} {plain(text)}" for text in report.warnings]
    lines = [f"{bold(plain(report.source))}: {verdict}{outcome}", *(f"  {d}" for d in details)]
    if fault and fault.board:
        marks = {mark for at in fault.marked for mark in top_marks(fault.board, *at)}
        lines += ["", *draw_board(fault.board, marks), ""]
    return lines
