"""Saying whose an imported game is, where its file does not."""

from collections.abc import Iterator

from ...events import State
from ...events.chain.file_log import FileLog
from ...events.facts import AnyFact, alias
from ...events.people import NOBODY, Author, Signature, folded, name_in
from ...events.results import players
from ...events.storage import Repository, StoredLog, Summary, now
from ...events.types import starter


def is_nobodys_record(file: FileLog) -> bool:
    return not file.identified and starter(file.state.start).signature == NOBODY


def signed(file: FileLog, ours: State | None, by: Signature) -> FileLog:
    """A record that names nobody, as played `by` someone. Any other file stays as it is."""
    if not (by and is_nobodys_record(file)):
        return file
    first = starter(ours.start).signature if ours else by
    # Under the signature that it has here already, so that nothing in it counts twice.
    is_here = ours and (first is None or ours.people.same(first, by))
    return file.signed_anew(NOBODY, first if is_here else by)


def aliases(file: FileLog, log: StoredLog, claimant: Signature) -> Iterator[AnyFact]:
    """Those that make a game the claimant's, if its sender has no name or it is unsigned here."""
    ours, theirs, repository = log.state, file.state, log.repository
    sender = theirs.writer.signature if file.identified else starter(ours.start).signature
    is_own_file = sender is None or ours.people.same(sender, claimant)
    if ours.has_unsigned_play and claimant and is_own_file:
        yield alias(claimant, None, 0)
    elif ours.has_unsigned_play and (owner := theirs.people.resolve(None)) not in (None, NOBODY):
        # Another copy's word for whose it is holds, unless that could take your play from you.
        is_safe = repository.whoami.named_since <= repository.catalog.held_since(log.id)
        is_safe |= theirs.people.same(owner, repository.signature)
        if is_safe and not log.has_own_unsigned_play:
            yield alias(owner, None, 0)
    if not claimant or is_own_file or ours.people.name(sender) or sender == NOBODY:
        return
    # Someone who has played beside the sender is not the sender.
    if file.identified and ours.people.resolve(claimant) not in players(ours):
        yield alias(claimant, sender, now() if name_in(claimant) else 0)


def played_here(repository: Repository, file: FileLog, claimant: Signature) -> Summary | None:
    """The stored game that a record of yours, or one that is being claimed, only repeats."""
    record, you = file.state, repository.signature
    by = claimant or starter(record.start).signature
    if file.identified or file.stands_where_saved or not record.at:
        return None
    if not claimant and folded(repository.whoami.signature(by)) != folded(you):
        return None
    alike = repository.catalog.played_on(record.start.deal)
    alike = [one for one in alike if one.variant == record.start.variant]
    return next((one for one in alike if _ends_with(repository.load(one).state, record, by)), None)


def _ends_with(state: State, record: State, by: Signature) -> bool:
    end = state.start.board == record.start.board and state.tree.find(record.tree.moves(record.tip))
    gone = (line.tip for line in state.out_of_view)
    if not end or end not in {*(line.tip for line in state.lines.values()), *gone}:
        return False
    return any(state.has_played(Author(one), end) for one in (by, NOBODY, None))
