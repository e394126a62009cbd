"""Copies that have all heard from each other agree, and nobody can change what is another's."""

import itertools
import os
import random

import pytest
from random_play import change, every_position

from cardlog.events.facts import Facts, facts
from cardlog.events.fold import fold
from cardlog.events.merge import log_of_facts, stance
from cardlog.events.results import part_of
from cardlog.replays import audit, export
from support import contents, send

SEEDS = range(int(os.environ.get("CARDLOG_TEST_SEEDS", 20)))
DEALS = [("doublet-cell", 4995), ("freecell", 1)]
WAYS = ["log", "log", "html", "reply", "reply", "into"]


def tell(sender, receiver, way, line=None):
    game = sender.game()
    what = game.position(line.name, line.length) if line else game
    settings = {"into": receiver.game().name} if way == "into" else {}
    imported = send(what, receiver, "text" if way == "into" else way, **settings)
    assert imported.error is None
    return imported


def tell_somehow(chance, sender, receiver):
    return tell(sender, receiver, chance.choice(WAYS), chance.choice(sender.game().lines()))


def found_at_random(club, chance, names):
    variant, deal = chance.choice(DEALS)
    return club(*chance.choices(names, k=chance.randint(2, 5)), variant=variant, deal=deal)


@pytest.mark.parametrize("seed", SEEDS)
def test_copies_that_have_heard_from_each_other_agree(club, seed):
    chance, withdrawn = random.Random(seed), set()
    copies = found_at_random(club, chance, [None, None, "north", "north", "south", "east"])
    for _ in range(80):
        one, other = chance.sample(copies, 2)
        if chance.random() < 0.2:
            tell_somehow(chance, one, other)
        else:
            change(chance, one.game(), withdrawn)
    played = set().union(*(every_position(copy.game()) for copy in copies))

    # Either each tells each once, or one gathers and then tells the others. No round is spare.
    hub, *others = chance.sample(copies, len(copies))
    pairs = list(itertools.permutations(copies, 2))
    gathered = [*((each, hub) for each in others), *((hub, each) for each in others)]
    for sender, receiver in chance.choice([gathered, chance.sample(pairs, len(pairs))]):
        tell(sender, receiver, "log")

    game = hub.game()
    assert every_position(game) == played
    for copy in others:
        assert contents(copy.game(), times=True) == contents(game, times=True)
        assert [one.players for one in copy.games()] == [one.players for one in hub.games()]
    lines = game.lines()
    labels = {(game.state.owners[line.name], line.label) for line in lines}
    assert len({line.id for line in lines}) == len(labels) == len(lines)
    for sender, receiver in pairs:
        assert tell(sender, receiver, "log").outcome == "unchanged"
    for way, line in itertools.product(("reply", "into"), lines):
        assert tell(hub, others[0], way, line).outcome == "unchanged"
    assert [(one.verdict, one.warnings) for one in audit(library=hub)] == [("legal", ())]
    standing = {note.text for line in lines for note in line.comments}
    assert not [text for text in withdrawn - standing if text in export(game, "html")]


def what_is_yours(library):
    game, you = library.game(), library.player
    own = [line for line in game.lines() if line.by == you and not line.solver]
    lines, notes, *_ = contents(game)
    return (
        game.your_part,
        {line.id: (line.name, line.label, line.length) for line in own},
        {line[:5] for line in lines if line[:2] == (you, False)},
        {note for note in notes if note[0] == you},
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_that_another_sends_changes_what_is_yours(club, seed):
    chance = random.Random(seed)
    variant, deal = chance.choice(DEALS)
    copies = club("north", "south", "east", variant=variant, deal=deal)
    for _ in range(100):
        one, other = chance.sample(copies, 2)
        if chance.random() > 0.25:
            change(chance, one.game(), set())
            continue
        before, stood = what_is_yours(other), other.game().position()
        was_on = other.game().state.lines[stood.line].owner
        tell_somehow(chance, one, other)
        assert what_is_yours(other) == before
        now = other.game().state
        assert now.lines[now.line].owner in (was_on, (other.player, False))


@pytest.mark.parametrize("seed", SEEDS[:8])
def test_the_facts_alone_give_the_results_and_their_union_has_no_order(club, seed):
    chance = random.Random(seed)
    copies = club(None, "north", "north", variant="doublet-cell", deal=4995)
    for _ in range(60):
        one, other = chance.sample(copies, 2)
        if chance.random() < 0.2:
            tell_somehow(chance, one, other)
        else:
            change(chance, one.game(), set())
    games = [copy.game() for copy in copies]
    a, b, c = known = [facts(game.state, game.times()) for game in games]
    assert (a | b) | c == c | (b | a) == a | b | c | a
    assert (a | b) - b == a - b
    assert a - a == Facts()
    for game, its in zip(games, known, strict=True):
        # The tallies that a state keeps as it goes are those that its facts come to.
        afresh = fold(log_of_facts(game.start, its, stance(game.state)))
        for name in (None, "north"):
            assert part_of(afresh, name) == part_of(game.state, name)
