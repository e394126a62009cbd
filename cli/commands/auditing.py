"""Checking that games are what they claim to be."""

from collections import Counter
from typing import Annotated, Any

import typer

from ... import replays
from ...engine import InputError
from ...engine.wording import plural
from ...replays import Library, ReadOptions, Report
from ..drawing.board import draw_board, top_marks
from ..drawing.position import game_title, status_word
from ..options import AsJson, command, how_read
from ..progress import Progress
from ..terminal import bold, dim, plain, remark, say, say_json

_EXIT_STATUS = {"legal": 0, "illegal": 1, "tampered": 1, "unreadable": 2}


@command()
def audit(
    library: Library,
    options: ReadOptions | None,
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="TARGET", help="Files, folders, stored games, or - for stdin."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Audit every stored game.")] = False,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", metavar="N", help="How many processes to use.")
    ] = 1,
    as_json: AsJson = False,
) -> None:
    """Check every move of every game, and say where a record goes wrong.

    Example: cardlog audit from-a-friend.cardlog
    """
    if bool(targets) == everything:
        raise InputError(
            "--all takes no targets" if everything else "there is nothing to audit",
            "Name files, folders or stored games, or pass --all alone.",
        )
    verdicts: Counter[str] = Counter()
    wins = 0
    with Progress() as progress:
        for report in replays.audit(*targets or (), library=library, options=options, jobs=jobs):
            progress.clear()
            if as_json:
                say_json(report_json(report))
            else:
                say(*_draw(report))
            verdicts[report.verdict] += 1
            wins += report.verdict == "legal" and report.status == "won"
            progress.update(_summary(verdicts, wins))
    if verdicts.total() != 1:
        (remark if as_json else say)(bold(_summary(verdicts, wins)))
    raise typer.Exit(max((_EXIT_STATUS[verdict] for verdict in verdicts), default=0))


def _summary(verdicts: Counter[str], wins: int) -> str:
    faulty = [f"{verdicts[word]:,} {word}" for word in list(_EXIT_STATUS)[1:] if verdicts[word]]
    counts = ", ".join([f"{verdicts['legal']:,} legal ({wins:,} won)", *faulty])
    return f"Audited {plural(verdicts.total(), 'game')}: {counts}."


def report_json(report: Report) -> dict[str, Any]:
    names = "source verdict variant cells deal start status moves lines undos warnings"
    fields = {name: getattr(report, name) for name in f"{names} format reading assumed".split()}
    fault, parts = report.fault, ("move", "line", "column", "rule", "message", "hint")
    return fields | {"fault": {name: getattr(fault, name) for name in parts} if fault else None}


def _draw(report: Report) -> list[str]:
    fault = report.fault
    verdict = typer.style(report.verdict, fg="red" if fault else "green", bold=True)
    if fault:
        outcome = f" at {fault.where}" if fault.where else ""
        details = [f"{plain(fault.message)} {dim(f'[{fault.rule}]')}"]
        details += [plain(fault.hint)] if fault.hint else []
    else:
        counts = [plural(report.moves, "move"), plural(report.undos, "undo")]
        counts += [plural(report.lines, "line")] if report.lines > 1 else []
        outcome, details = f", {status_word(report.status or '')}, {', '.join(counts)}", []
    if report.variant:
        stored = report.format == "database"
        title = game_title(report.variant, report.deal, report.cells)
        details.append(dim(title if stored else f"{title}, {plain(how_read(report))}"))
    details += [f"{typer.style('warning:', fg='yellow')} {plain(text)}" for text in report.warnings]
    lines = [f"{bold(plain(report.source))}: {verdict}{outcome}", *(f"  {d}" for d in details)]
    if fault and fault.board:
        marks = {mark for at in fault.marked for mark in top_marks(fault.board, *at)}
        lines += ["", *draw_board(fault.board, marks), ""]
    return lines
