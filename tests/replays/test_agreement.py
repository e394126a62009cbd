"""Copies that have all heard from each other agree, and nobody can change what is another's."""

import itertools
import os
import random
import re
from collections import Counter

import pytest
from random_play import CHANGES, Diary, change, every_position

from cardlog.engine import deal, play, status
from cardlog.events.facts import Facts, facts
from cardlog.events.fold import fold
from cardlog.events.merge import log_of_facts, stance
from cardlog.events.results import part_of
from cardlog.replays import audit, export, sync
from support import contents, paths, send, win

SEEDS = range(int(os.environ.get("CARDLOG_TEST_SEEDS", 20)))
NUMBER, WIN = win("freecell")
# In the ending, people often win, and nobody can be stuck.
STARTS = [
    {"variant": "doublet-cell", "deal": 4995},
    {"variant": "freecell", "deal": 1},
    {"variant": "freecell", "deal": None, "board": play(deal("freecell", NUMBER), *WIN[:-4])},
]
WAYS = ["log", "log", "html", "reply", "reply", "into"]
TYPED = re.compile(r"[a-z]+ 0\.[0-9]{6,}")


def tell(sender, receiver, way, line=None):
    game = sender.game()
    what = game.position(line.name, line.length) if line and way != "whole text" else game
    settings = {"into": receiver.game().name} if way in ("into", "whole text") else {}
    imported = send(what, receiver, "text" if settings else way, **settings)
    assert imported.error is None
    return imported


def tell_somehow(chance, sender, receiver, ways=WAYS):
    return tell(sender, receiver, chance.choice(ways), chance.choice(sender.game().lines()))


class Person:
    """Someone with one or two machines, who may give a name late, and may mistype it at first."""

    def __init__(self, chance, number, machines):
        self.machines, self.diary, self.name = machines, Diary(), None
        right = f"Jos\u00e9 {number}"
        self.steps = [[], [right], [f"Jsoe {number}", right]][chance.randrange(3)]
        self.steps = self.steps or [right] * (len(machines) - 1)
        self.chance = chance

    def name_further(self):
        if self.steps:
            was, self.name = self.name, self.steps.pop(0)
            for machine in self.machines:
                machine.whoami(self.name, was=was)
            self.diary.done["corrected" if was else "named"] += 1
        # Another spelling is the same name, so it changes nothing but how it is shown.
        elif self.name and self.chance.random() < 0.3:
            self.name = self.name.upper().replace("\u00c9 ", "E\u0301  ")
            for machine in self.machines:
                machine.whoami(self.name)
            self.diary.done["respelt"] += 1

    def expected(self, start):
        """Their name, result and borrowed moves, by their diary alone."""
        played = self.diary.played
        wins = [moves for moves in played if status(play(start, *moves)) == "won"]
        borrowed = [sum(way[: at + 1] not in played for at in range(len(way))) for way in wins]
        result = "won" if wins else "lost" if self.diary.done["resign"] else "playing"
        return self.name, result, min(borrowed, default=0)


def play_at_random(club, chance, ways=WAYS, hides=False, start=None):
    counts = [chance.choice([1, 1, 2]) for _ in range(chance.randint(2, 3))]
    copies = club(*[None] * sum(counts), **start or chance.choice(STARTS))
    each = iter(copies)
    people = [
        Person(chance, n, list(itertools.islice(each, count))) for n, count in enumerate(counts)
    ]
    for _ in range(90):
        person, luck = chance.choice(people), chance.random()
        one = chance.choice(person.machines)
        if luck < 0.2:
            tell_somehow(chance, one, chance.choice([c for c in copies if c is not one]), ways)
        elif luck < 0.26:
            person.name_further()
        else:
            change(chance, one.game(), person.diary, hides)
    for person in people:
        while person.steps:
            person.name_further()
    return people, copies


def exchange(chance, copies):
    """Either each tells each once, or one gathers and then tells the others."""
    hub, *others = chance.sample(copies, len(copies))
    pairs = list(itertools.permutations(copies, 2))
    gathered = [*((each, hub) for each in others), *((hub, each) for each in others)]
    for sender, receiver in chance.choice([gathered, chance.sample(pairs, len(pairs))]):
        tell(sender, receiver, "log")


def texts_in_view(game):
    return {note.text for line in game.lines() for note in line.comments}


@pytest.mark.parametrize("seed", SEEDS)
def test_copies_that_have_heard_from_each_other_agree(club, seed):
    chance = random.Random(seed)
    people, copies = play_at_random(club, chance)
    hub, *others = copies
    played = set().union(*(every_position(copy.game()) for copy in copies))

    # Moves and results need no second exchange. What is said on a line that came back may.
    exchange(chance, copies)
    assert all(every_position(copy.game()) == played for copy in copies)
    assert all(copy.summary().players == hub.summary().players for copy in others)
    exchange(chance, copies)
    game = hub.game()
    for copy in others:
        assert contents(copy.game(), times=True) == contents(game, times=True)
    lines = game.lines()
    labels = {(game.state.owners[line.name], line.label) for line in lines}
    assert len({line.id for line in lines}) == len(labels) == len(lines)
    for sender, receiver in itertools.permutations(copies, 2):
        assert tell(sender, receiver, "log").outcome == "unchanged"
    for way, line in itertools.product(("reply", "into"), lines):
        known = others[0].game().state.seq
        tell(hub, others[0], way, line)
        assert others[0].game().events[known:] == (), way
    assert [(one.verdict, one.warnings[1:]) for one in audit(library=hub)] == [("legal", ())]

    # Each text is in view, unless it was withdrawn or replaced, or its line is deleted.
    withdrawn = set().union(*(person.diary.withdrawn for person in people))
    typed = {text: way for person in people for text, way in person.diary.typed.items()}
    in_view = {text for text, way in typed.items() if way in paths(game)}
    assert in_view - withdrawn <= texts_in_view(game) <= in_view
    assert not [text for text in withdrawn - texts_in_view(game) if text in export(game, "html")]


def test_results_are_those_of_what_each_person_did(club):
    done = Counter()
    for seed in SEEDS:
        chance = random.Random(seed)
        people, copies = play_at_random(club, chance, ["log", "html", "reply"], start=STARTS[2])
        exchange(chance, copies)
        active = [one for one in people if one.diary.played or one.diary.done["resign"]]
        expected = Counter(one.expected(STARTS[2]["board"]) for one in active)
        for person in people:
            done += person.diary.done + Counter(person.expected(STARTS[2]["board"])[1:2])
            for machine in person.machines:
                parts = machine.summary().players
                assert Counter((one.player, one.result, one.borrowed) for one in parts) == expected
                yours = [(one.player, one.result, one.borrowed) for one in parts if one.you]
                assert yours == [person.expected(STARTS[2]["board"])] * (person in active)
        exchange(chance, copies)
        withdrawn = set().union(*(person.diary.withdrawn for person in people))
        assert not withdrawn & texts_in_view(copies[0].game())
    assert {*done} >= {*CHANGES, "named", "corrected", "respelt", "won", "lost"} - {"review"}


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_nothing_goes_out_that_its_writer_cannot_see_and_syncs_settle(club, tmp_path, seed):
    chance = random.Random(seed)
    _, copies = play_at_random(club, chance, hides=True)

    def check(copy, text):
        game = copy.game()
        seen = "\n".join(f"{line.name} {line.label}" for line in game.lines())
        assert set(TYPED.findall(text)) <= {*texts_in_view(game), *TYPED.findall(seen)}
        assert '"shown"' not in text.partition("<script")[0] and '"type":"hinted"' not in text

    owners, diary = {}, Diary()
    for turn in range(6):
        before = {file.name for file in tmp_path.iterdir()}
        for copy in copies:
            for _ in range(4 * (turn < 2)):
                change(chance, copy.game(), diary, hides=True)
            for format in ("log", "html", "text", "reply", "csv", "markdown") * (turn == 0):
                check(copy, export(copy.game(), format))
            sync(copy, tmp_path, everything=True)
            for file in tmp_path.iterdir():
                if owners.setdefault(file.name, copy) is copy:
                    check(copy, file.read_text())
    assert {file.name for file in tmp_path.iterdir()} == before
    assert {report.verdict for report in audit(tmp_path)} == {"legal"}
    assert len({tuple(copy.summary().players) for copy in copies}) == 1


def what_is_yours(library):
    game, listed = library.game(), library.summary()
    own = [line for line in game.lines() if line.yours and not line.solver]
    people, you = game.state.people, library.repository().signature
    return (
        game.your_part,
        (listed.result, listed.takebacks, listed.hints, listed.undos) if listed.yours else None,
        {
            line.id: (line.name, line.label, game.position(line.name, line.length).moves)
            for line in own
        },
        {(note.id, note.text) for note in game.state.all_notes if people.same(note.by, you)},
        {node: game.state.glyph_by(node, you) for node in game.state.glyphs}.items()
        - {(node, (0, None)) for node in game.state.glyphs},
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_that_another_sends_changes_what_is_yours(club, tmp_path, seed):
    chance = random.Random(seed)
    copies = club(*chance.sample([None, None, "north", "south"], 3), **chance.choice(STARTS))
    for _ in range(100):
        one, other = chance.sample(copies, 2)
        if chance.random() > 0.25:
            change(chance, one.game(), Diary(), hides=True)
            continue
        before, stood = what_is_yours(other), other.game().position()
        was_on = other.game().state.lines[stood.line].owner
        if chance.random() < 0.2:
            for library in (one, other):
                sync(library, tmp_path, everything=True)
        else:
            tell_somehow(chance, one, other, [*WAYS, "whole text"])
        assert what_is_yours(other) == before
        now = next(line for line in other.game().lines() if line.current)
        is_gone = was_on not in {line.owner for line in other.game().state.lines.values()}
        stays = other.game().state.lines[now.name].owner == was_on
        assert now.yours or stays or is_gone or not before[2]


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_the_facts_alone_give_the_results_and_their_union_has_no_order(club, seed):
    _, copies = play_at_random(club, random.Random(seed), start=STARTS[0])
    games = [copy.game() for copy in (*copies, *copies)[:3]]
    a, b, c = known = [facts(game.state, game.times()) for game in games]
    assert (a | b) | c == c | (b | a) == a | b | c | a
    assert (a | b) - b == a - b
    assert a - a == Facts()
    for game, its in zip(games, known, strict=True):
        # The tallies that a state keeps as it goes are those that its facts come to.
        afresh = fold(log_of_facts(game.start, its, stance(game.state)))
        for person in game.state.tallies:
            assert part_of(afresh, person) == part_of(game.state, person)
