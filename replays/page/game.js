// A game as cardlog describes it (see view.py): a tree of steps, with lines, notes and marks.

/** The steps that lead to `tip`: from the deal on, or those after an earlier step. */
function pathTo(tip, after = undefined) {
  const path = [];
  for (let step = tip; step !== after; step = step.parent) path.push(step);
  return path.reverse();
}

/** A path without the deal, so that each step is a move. */
const movesTo = (tip) => pathTo(tip).slice(1);

/** The last step that the ways to both share. */
function forkOf(one, other) {
  while (one !== other) {
    if (one.at > other.at) one = one.parent;
    else other = other.parent;
  }
  return one;
}

const leadsTo = (step, later) => forkOf(later, step) === step;
const passes = (line, step) => leadsTo(step, line.tip);

/** What any page of the game calls a position, however it numbers the steps. */
function positionKey(step) {
  let hash = 0;
  for (const { from, to, cards } of movesTo(step))
    hash = (hash * 16411 + from.index * 521 + to.index * 13 + cards.length) % 68719476731;
  return `${step.at}-${hash}`;
}

/** The moves that lead from the board after one step to that after another. */
function wayBetween(start, goal) {
  const fork = forkOf(start, goal);
  const undo = ({ from, to, cards }) => ({ from: to, to: from, cards });
  return [...pathTo(start, fork).reverse().map(undo), ...pathTo(goal, fork)];
}

const isUnnamed = (signature) => signature === null || signature.startsWith(" #");

/** What is left of a name without its case, spacing and Unicode form, as in people.py. */
const folded = (signature) =>
  isUnnamed(signature)
    ? signature
    : signature.normalize("NFKC").toLowerCase().toUpperCase().replace(/\s/g, "");

/** The step that a move leads to, if it has been played. */
function childAfter({ children }, from, to, count) {
  return children.find((one) => one.from === from && one.to === to && one.cards.length === count);
}

/** A move as cardlog sends it: the indexes of two slots, and the cards with spaces between. */
function readMove(slots, from, to, cards) {
  return { from: slots[from], to: slots[to], cards: cards.split(" ") };
}

class Game {
  constructor(view) {
    this.slots = readSlots(view.slots);
    this.steps = [];
    this.board = new Board(view.rules, this.slots);
    this.update(view);
    this.boardStep = this.steps[0];
  }

  /** Take in a newer view. Steps are only ever added, so it may leave out the first `known`. */
  update(view, known = 0) {
    const { steps, slots } = this;
    this.view = view;
    for (const row of view.steps.slice(steps.length - known)) {
      const [home, free, status, before, from, to, cards, notation, auto] = row;
      const move = cards && { ...readMove(slots, from, to, cards), notation, auto };
      this.addStep(steps[before], { ...move, home, free, status });
    }
    this.signers = new Map(view.signatures.map((each, index) => [folded(each), index]));
    const authors = view.signatures.map((signature) => this.author(signature));
    view.plays.forEach(([first, player, help, solver], run) => {
      const alike = steps.slice(first, view.plays[run + 1]?.[0] ?? known + view.steps.length);
      for (const step of alike)
        Object.assign(step, authors[player], { help, solver, solved: solver });
    });
    for (const step of view.alsoSolved) steps[step].solved = true;
    this.notes = view.notes.map(([step, text], note) => {
      const [author, id, version, time, key = id] = view.noteAuthors[note];
      return { step: steps[step], text, ...authors[author], id, key, version, time };
    });
    this.glyphs = view.glyphs.map(([n, by, glyph]) => ({ step: steps[n], ...authors[by], glyph }));
    this.setResults(view.results.map(([by, ...how]) => [view.signatures[by], ...how]));
    this.marks = view.marks.map(([on, since, mark], number) => {
      const [by, winning, losing] = view.reviews[number];
      return { on: steps[on], since: steps[since], mark, by: view.names[by], winning, losing };
    });
    const playsBy = view.names.map(() => new Map());
    for (const [step, player, help, solver, auto] of view.alsoPlayed) {
      playsBy[view.people[player]].set(steps[step], { ...authors[player], help, solver, auto });
    }
    this.lines = view.lines.map(([name, tip], line) => {
      const [by, solver, key, id, label] = view.owners[line];
      const plays = solver ? new Map() : playsBy[view.people[by]];
      return { name, tip: steps[tip], ...authors[by], solver, key, id, label, plays };
    });
    this.arrange();
  }

  /** Who signs so: `by` is the name to show, or null, and `person` is what to compare. */
  author(signature) {
    const { signatures, people } = this.view;
    const index = this.signers.get(folded(signature));
    const person = index === undefined ? signature : signatures[people[index]];
    return { signature, person, by: isUnnamed(person) ? null : person };
  }

  setResults(rows) {
    this.results = rows.map(([signature, result, resigned, takebacks, hints]) => {
      return { ...this.author(signature), result, resigned, takebacks, hints };
    });
  }

  /** `at` counts moves from the deal. */
  addStep(parent, facts) {
    const at = parent ? parent.at + 1 : 0;
    const step = { ...facts, parent, at, index: this.steps.length, children: [] };
    parent?.children.push(step);
    this.steps.push(step);
    return step;
  }

  /** Give each step its notes and glyphs, the oldest line through it, and a count of the notes from there on. */
  arrange() {
    for (const step of this.steps)
      Object.assign(step, { line: null, notes: [], glyphs: [], notesAhead: 0 });
    for (const glyph of this.glyphs) glyph.step.glyphs.push(glyph);
    for (const line of this.lines) {
      line.notes = 0;
      for (let step = line.tip; step && !step.line; step = step.parent) step.line = line;
    }
    for (const note of this.notes.filter(({ step }) => step.line)) {
      note.step.notes.push(note);
      note.step.line.notes += 1;
    }
    for (const step of this.steps.toReversed()) {
      step.notesAhead += step.notes.length;
      if (step.parent) step.parent.notesAhead += step.notesAhead;
    }
  }

  boardAt(step) {
    for (const move of wayBetween(this.boardStep, step)) this.board.carry(move);
    this.boardStep = step;
    return this.board.copy();
  }

  /** The step that a legal move leads to, which is added if it is new. */
  stepAfter(parent, move) {
    const known = childAfter(parent, move.from, move.to, move.cards.length);
    if (known) return known;
    const board = this.boardAt(parent);
    const notation = board.write(move);
    board.carry(move);
    const { cardsHome: home, status } = board;
    const free = board.empty("cell").length;
    return this.addStep(parent, { ...move, notation, home, free, status });
  }

  /** A line's id lasts; its name may change, or pass to another. */
  line(id) {
    return this.lines.find((line) => line.id === id);
  }

  /** Only for what a person has typed, such as an address. */
  lineCalled(text) {
    return this.lines.find(({ name }) => name === text) ?? this.line(text);
  }

  /** Where to find a position now that the lines may have changed: as near as can be. */
  findAgain(id, step) {
    const line = this.line(id);
    if (line && passes(line, step)) return [line, step.at];
    if (line && !step.line) return [line, forkOf(line.tip, step).at];
    while (!step.line) step = step.parent;
    return [step.line, step.at];
  }

  /** The first moves of the other lines that leave a path at a step. */
  forksAt(step, path) {
    return step.children.filter((child) => child.line && child !== path[step.at + 1]);
  }

  /** Whether a move is the solver's answer to a losing one, which is not shown unasked. */
  isAnswer(step) {
    const loses = ({ mark, since, on }) =>
      mark === "losing" && since === step.parent && on !== step;
    return step.solver && this.marks.some(loses);
  }

  /** A wasted stretch is marked only on lines that follow it to its end. */
  marksAlong(path) {
    return this.marks.filter(({ on }) => path[on.at] === on);
  }

  /** What a review says of the move to a step, on this path through it. */
  markOf(step, path) {
    const covers = ({ on, since }) => since.at < step.at && step.at <= on.at;
    const over = this.marksAlong(path).filter(covers);
    return over.find(({ mark }) => mark === "losing") ?? over[0];
  }

  /** The most cards that a pile ever holds, on any line. */
  tallestPile() {
    const heights = this.slots.map((slot) => slot.cards.length);
    let tallest = Math.max(...this.board.all("pile").map((pile) => pile.cards.length));
    const waiting = this.steps[0].children.map((step) => [step, 1]);
    while (waiting.length) {
      const [step, way] = waiting.pop();
      heights[step.from.index] -= way * step.cards.length;
      heights[step.to.index] += way * step.cards.length;
      if (way < 0) continue;
      if (step.to.kind === "pile") tallest = Math.max(tallest, heights[step.to.index]);
      waiting.push([step, -1], ...step.children.map((child) => [child, 1]));
    }
    return tallest;
  }
}

/** Who played the move to a step, and how. Where several did, it depends on the line. */
const playOf = (step, line) => line.plays.get(step) ?? step;
