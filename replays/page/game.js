// The game as cardlog worked it out (see view.py). Nothing here knows a rule.

const byId = (id) => document.getElementById(id);

/** A new element. Strings among its children become text, never markup. */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const capital = (text) => text[0].toUpperCase() + text.slice(1);

const game = JSON.parse(byId("cardlog-view").textContent.replaceAll("\\\n", ""));
const slots = game.slots.map(([kind, name, cards]) => ({ kind, name, cards }));
const slotsOf = (kind) => slots.filter((slot) => slot.kind === kind);

// The deal and every move, as a tree. `at` counts moves from the deal.
const steps = [];
for (const [home, free, status, before, from, to, cards, notation, auto] of game.steps) {
  const parent = steps[before];
  const step = { home, free, status, parent, at: 0, children: [], notes: [] };
  if (parent) {
    const move = { from: slots[from], to: slots[to], cards: cards.split(" "), notation, auto };
    Object.assign(step, move, { at: parent.at + 1 });
    parent.children.push(step);
  }
  steps.push(step);
}
game.plays.forEach(([first, player, help], run) => {
  const alike = steps.slice(first, game.plays[run + 1]?.[0]);
  for (const step of alike) Object.assign(step, { by: game.names[player], help });
});
game.notes.forEach(([index, text], note) => {
  steps[index].notes.push({ text, by: game.names[game.noteAuthors[note]] });
});

// A wasted stretch is marked only on lines that follow it to its end.
const marks = game.marks.map(([on, since, mark]) => ({ on: steps[on], since: steps[since], mark }));

/** What a review says of the move to a step, on this path through it. */
function markOf(step, path) {
  const covers = ({ on, since }) => path[on.at] === on && since.at < step.at && step.at <= on.at;
  const over = marks.filter(covers);
  return over.find(({ mark }) => mark === "losing")?.mark ?? over[0]?.mark;
}

const lines = game.lines.map(([name, tip], line) => {
  const [by, solver] = game.owners[line];
  return { name, tip: steps[tip], by: solver ? "the solver" : game.names[by] };
});
// A step belongs to the oldest line through it.
for (const line of lines) {
  for (let step = line.tip; step && !step.line; step = step.parent) step.line = line;
}

/** The steps from the deal to `tip`. */
function pathTo(tip) {
  const path = [];
  for (let step = tip; step; step = step.parent) path.push(step);
  return path.reverse();
}

/** The last step that the ways to both share. */
function forkOf(one, other) {
  while (one !== other) {
    if (one.at > other.at) one = one.parent;
    else other = other.parent;
  }
  return one;
}

/** The most cards that a pile ever holds, on any line. */
function tallestPile() {
  const heights = new Map(slots.map((slot) => [slot, slot.cards.length]));
  let tallest = Math.max(...slotsOf("pile").map((pile) => pile.cards.length));
  const waiting = steps[0].children.map((step) => [step, 1]);
  while (waiting.length) {
    const [step, way] = waiting.pop();
    heights.set(step.from, heights.get(step.from) - way * step.cards.length);
    heights.set(step.to, heights.get(step.to) + way * step.cards.length);
    if (way < 0) continue;
    if (step.to.kind === "pile") tallest = Math.max(tallest, heights.get(step.to));
    waiting.push([step, -1], ...step.children.map((child) => [child, 1]));
  }
  return tallest;
}
