"""From the trials of a record to its report: the one place that chooses `illegal`.

That is an accusation, so it is made only of a record that was understood. Where the evidence is
that the notation or the game is not what was assumed, the record is `unreadable`.
"""

from collections.abc import Iterator, Sequence

import attrs

from ....engine import VARIANTS, Card, Status, status
from ....engine.board import ScratchBoard, apply_moves
from ....engine.errors import give, leave_out
from ....engine.house_rules import with_house_rules, write_house_rules
from ....engine.places import HOME
from ....engine.variants import find_variant
from ....engine.wording import plural, quote
from ....events import Started, limits
from ....events.chain.file_log import FileLog
from ...auditing import report as reports
from ...auditing.recorded_line import RecordedLine
from ...auditing.report import RecordError, Report
from ...auditing.variations import events_of
from ...games.findings import Check, Fault
from ...read_options import ReadOptions, asked_rules, given_start
from ..lexer import as_move
from .candidates import Trial
from .starts import places_moved

# Any rules or reading may last a move or two longer by luck.
_CLEARLY_FURTHER = 5
# How long an unfinished game must stay legal for a remote start to be more than luck.
_CONVINCING = 20
# Fewer odd moves than this, or than a tenth of them, are slips or cheating.
_A_HABIT = 3


def report_from(trials: Sequence[Trial]) -> Report:
    believable = [trial for trial in trials if _is_believable(trial)]
    if legal := [trial for trial in believable if not trial.fault]:
        best = min(legal, key=lambda trial: (not trial.won, trial.spare))
        rivals = [trial for trial in legal if trial.start is best.start]
        if len(rivals) > 1 and best.game.if_several_fit:
            raise RecordError(best.game.if_several_fit)
        return best.game.finish(_report(best, None, _other_fits(best, trials[0], legal)))
    likeliest = _likeliest_failure(believable)
    fault = likeliest.fault
    if fault and fault.accuses:
        fault = (
            _other_notation(likeliest)
            or _other_game(likeliest, trials)
            or _with_rules_tried(fault, likeliest, believable)
        )
    return _report(likeliest, fault)


def _is_believable(trial: Trial) -> bool:
    convincing = trial.won or len(trial.referee.moves) >= _CONVINCING
    return not trial.start.probe and (convincing or not trial.start.remote)


def _likeliest_failure(trials: Sequence[Trial]) -> Trial:
    """The first, unless another gets clearly further."""
    likeliest = trials[0]
    for trial in trials:
        assert trial.fault
        lead = _CLEARLY_FURTHER
        if trial.start is likeliest.start:
            if trial.fault.rule is Check.UNDECIDED and not trial.reading.format:
                return trial
            # One move further is enough if there is no usual reading to prefer (only standard
            # notation has one), or if this reading stopped only at a word that is no move.
            if not likeliest.reading.name or not trial.illegal:
                lead = 1
        if trial.referee.written >= likeliest.referee.written + lead:
            likeliest = trial
    return likeliest


def _is_habit(odd: int, trial: Trial) -> bool:
    return odd >= max(_A_HABIT, len(trial.game.moves) // 10)


def _other_notation(trial: Trial) -> Fault | None:
    """If many words are no moves at all, those that look like moves may mean something else."""
    game = trial.game
    odd = [n for n, word in enumerate(game.moves) if isinstance(word, str) and not as_move(word)]
    if game.own_notation or not _is_habit(len(odd), trial):
        return None
    message = (
        f"{len(odd):,} words, such as {quote(game.moves[odd[0]])}, are not moves:"
        " the record seems to be in another notation"
    )
    hint = "Piles are 1 to 10, cells are a, b, c and so on, and h is home."
    return Fault(Check.UNREADABLE_MOVE, message, odd[0] + 1, *game.locate(odd[0]), hint)


def _other_game(likeliest: Trial, trials: Sequence[Trial]) -> Fault | None:
    """If a record that names no rules keeps breaking the assumed ones, it was played by others."""
    board, game = likeliest.start.event.board, likeliest.game
    if likeliest.start.named:
        return None
    places = {HOME, *board.places}
    beyond = sum(not {move.source, move.target} <= places for move in places_moved(game))
    if game.cells is None and _is_habit(beyond, likeliest):
        return _played_by_other_rules(f"{beyond:,} moves use piles or cells that", likeliest)
    rules = {a.start.event.board.rules for a in trials if not a.start.probe}
    for probe in (a for a in trials if a.start.probe and not a.illegal):
        builds = list(_builds(probe))
        odd = min(sum(not each.builds_on(*build) for build in builds) for each in rules)
        if odd >= _A_HABIT:
            return _played_by_other_rules(f"{odd:,} or more moves make builds that", likeliest)
    return None


def _builds(trial: Trial) -> Iterator[tuple[Card, Card]]:
    """Each card that was put on another, and that other."""
    board = ScratchBoard(trial.start.event.board)
    for move in trial.referee.moves:
        if move.target.is_pile and (pile := board.piles[move.target.slot]):
            yield move.cards[0], pile[-1]
        board.apply((move,))


def _played_by_other_rules(evidence: str, trial: Trial) -> Fault:
    title = VARIANTS[trial.start.event.variant].title
    return Fault(
        Check.OTHER_RULES,
        f"the record seems to be of another game: {evidence} {title} does not have",
        hint="Say which rules it was played by.",
        remedy=give("variant", "cells", "house_rules"),
    )


def _with_rules_tried(fault: Fault, likeliest: Trial, trials: Sequence[Trial]) -> Fault:
    if fault.hint or likeliest.start.named:
        return fault
    titles = dict.fromkeys(VARIANTS[trial.start.event.variant].title for trial in trials)
    hint = (
        f"The record leaves its rules open, and no likely ones fit ({', '.join(titles)})."
        " If it was played by others, say which."
    )
    return attrs.evolve(fault, hint=hint, remedy=give("variant", "cells", "house_rules"))


def _other_fits(best: Trial, first: Trial, legal: Sequence[Trial]) -> list[str]:
    """What to say when the likeliest rules did not fit."""
    if best.start is first.start or best.game is not first.game:
        return []
    fits: dict[str, Started] = {}
    for trial in legal:
        if len(trial.start.assumed) <= len(best.start.assumed):
            fits.setdefault(trial.start.event.variant, trial.start.event)
    chosen = best.start.event
    others = [
        start
        for start in fits.values()
        if start.variant != chosen.variant and start.board.rules != chosen.board.rules
    ]
    said = [f"it also fits {_in_words(start)}" for start in others]
    return [f"it does not fit {_in_words(first.start.event)}", *said]


def _in_words(start: Started) -> str:
    rules = (plural(start.board.rules.cells, "cell"), start.house_rules)
    return f"{VARIANTS[start.variant].title} with {' and '.join(filter(None, rules))}"


def _report(trial: Trial, fault: Fault | None, also_assumed: Sequence[str] = ()) -> Report:
    game, start, reading, referee = trial.game, trial.start, trial.reading, trial.referee
    line = _recorded(trial)
    if not fault and 1 + len(line.moves) + len(game.notes) + len(game.glyphs) > limits.MAX_EVENTS:
        fault = reports.too_many_events().fault
    verdict = reports.verdict_on(fault)
    report = reports.report_on(start.event, referee.board, len(line.moves), verdict)
    if not fault and line.stands_at is not None and line.stands_at < len(line.moves):
        here = status(apply_moves(start.event.board, line.moves[: line.stands_at]))
        report = attrs.evolve(report, status=here, moves=line.stands_at, undos=1, takebacks=1)
    if line.solver_from is not None:
        result = report.result if game.is_solution else Status.PLAYING
        report = attrs.evolve(report, solver=True, result=result)
    report = attrs.evolve(report, hints=line.hints, takebacks=max(report.takebacks, line.takebacks))

    assumed = [*start.assumed, reading.meaning]
    if trial.chose and not reading.seeks_a_win:
        assumed.append("where a move could mean several, the one that lets the rest be played")
    warnings = [*report.warnings, *start.warnings, *game.warnings]
    if trial.spare:
        spare = plural(trial.spare, "move")
        warnings.append(f"won after written move {referee.written}, with {spare} to spare")
    report = attrs.evolve(
        report,
        format=reading.format,
        reading=reading.name,
        assumed=tuple(dict.fromkeys(filter(None, (*assumed, *also_assumed)))),
        warnings=tuple(warnings),
        fault=fault,
        content=line,
        named=start.named,
    )
    return _with_variations(report, trial) if trial.variations and not fault else report


def _with_variations(report: Report, trial: Trial) -> Report:
    """The results and counts of several lines or authors are those of their log."""
    game = trial.game
    is_solvers = game.solver_from is not None and game.player is None
    start = attrs.evolve(trial.start.event, solver=is_solvers)
    events = events_of(start, game.variations, trial.variations)
    if len(events) > limits.MAX_EVENTS:
        raise reports.too_many_events()
    log = FileLog.of(events)
    return attrs.evolve(reports.with_history(report, log.state), content=log)


def _recorded(trial: Trial) -> RecordedLine:
    game, referee = trial.game, trial.referee
    notes: dict[int, list[str]] = {}
    # A note stands right after the written move that it follows.
    written = (n + 1 for n in range(len(referee.moves)) if n not in referee.automatic)
    after = [0, *written] if game.notes or game.glyphs else []
    for count, text in game.notes:
        notes.setdefault(after[min(count, len(after) - 1)], []).append(text)
    by_solver = game.solver_from is not None and game.solver_from < len(referee.moves)
    return RecordedLine(
        trial.start.event,
        referee.moves,
        referee.automatic,
        notes,
        glyphs={after[n]: glyph for n, glyph in game.glyphs.items() if n < len(after)},
        solver_from=game.solver_from if by_solver else None,
        hints=game.hints,
        takebacks=game.takebacks,
        stands_at=game.stands_at,
        origin=game.origin,
    )


def held_to_options(report: Report, options: ReadOptions) -> Report:
    """The report, or a refusal if a sound game is not the one that the options describe."""
    found = None if report.fault else next(_contradictions(report, options), None)
    if found is None:
        return report
    option, message = found
    fault = Fault(Check.CONTRADICTS_OPTION, message, remedy=leave_out(option))
    return attrs.evolve(report, verdict=reports.verdict_on(fault), fault=fault)


def _contradictions(report: Report, options: ReadOptions) -> Iterator[tuple[str, str]]:
    """The name of each option that the game contradicts, and how it does."""
    variant = VARIANTS[report.variant or ""]
    if options.variant and (asked := find_variant(options.variant)) is not variant:
        yield "variant", f"the game is {variant.title}, not {asked.title}"
    if options.cells not in (None, report.cells):
        yield "cells", f"the game has {plural(report.cells or 0, 'cell')}, not {options.cells}"
    if options.deal not in (None, report.deal):
        found = f"is deal {report.deal}" if report.deal else "starts from a board of its own"
        yield "deal", f"the game {found}, not deal {options.deal}"
    if given := given_start(options):
        start = (reports.recorded_line(report) or report.game()).start
        ours, theirs = given.event.board, start.board
        if (ours.piles, ours.foundations) != (theirs.piles, theirs.foundations):
            yield "board", "the game starts from another board than the one given"
    for key, word in asked_rules(options).items():
        changed = with_house_rules(variant, None, {**report.house_rules, key: word})
        if changed != with_house_rules(variant, None, report.house_rules):
            said = write_house_rules(report.house_rules) or "the usual rules"
            yield "house_rules", f"the game is played under {said}, not {key}={word}"
