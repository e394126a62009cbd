// Two lines side by side. The server says how their positions differ.

/** The line that shares most moves with the way to a step, other than the one with this id. */
function mostLike(id, step) {
  const shared = (line) => (line.id === id ? -1 : forkOf(line.tip, step).at);
  return game.lines.reduce((best, line) => (shared(line) > shared(best) ? line : best));
}

class Pane {
  lines = make("select", { "aria-label": "Line" });
  slider = make("input", { type: "range", min: 0, "aria-label": "Move" });
  felt = make("div.table");
  caption = make("p");

  constructor(line) {
    byId("panes").append(make("section.pane", this.lines, this.slider, this.felt, this.caption));
    this.table = new Table(this.felt, game.slots, game.steps[0], game.tallestPile());
    this.lines.addEventListener("change", () => {
      this.seek(this.step.at, game.lines[this.lines.selectedIndex]);
      redraw();
    });
    this.slider.addEventListener("input", () => {
      this.seek(Number(this.slider.value));
      redraw();
    });
    this.seek(0, line);
  }

  get line() {
    return game.line(this.id);
  }

  seek(at, line = this.line) {
    const step = pathTo(line.tip)[clamp(at, 0, line.tip.at)];
    Object.assign(this, { id: line.id, step, isAtEnd: step === line.tip });
  }

  /** At its line's end, it follows new moves. If the line is deleted, another takes its place. */
  draw(beside) {
    this.seek(this.isAtEnd ? Infinity : this.step.at, this.line ?? mostLike(beside, this.step));
    const { line, step } = this;
    listLines(this.lines, line);
    Object.assign(this.slider, { max: line.tip.at, value: step.at });
    if (this.table.step !== step) this.table.show(step, GLIDE);
    fill(this.caption, step.parent ? moveSentence(step, playOf(step, line)) : "The deal");
  }
}

/** The slots that a letter of the notation stands for: `h` is every foundation. */
const slotsAt = (slots, letter) => slots.filter((slot) => placeLetter(slot) === letter);

/** Mark the cards that lie elsewhere on another board. `places` are by card. */
function markCards(table, places) {
  const marked = [];
  for (const [card, names] of places) {
    for (const name of names) {
      const there = slotsAt(table.slots, name).flatMap((slot) => table.stacks.get(slot));
      marked.push(there.findLast((each) => each.dataset.card === card && !marked.includes(each)));
    }
  }
  table.light("differs", marked.filter(Boolean));
}

const comparison = {
  panes: [],

  open() {
    pause();
    for (const pane of this.panes) pane.table.clear();
    fill("panes");
    byId("compare").showModal();
    const other = mostLike(here.line.id, here.line.tip);
    Object.assign(this, { panes: [new Pane(here.line), new Pane(other)], compared: null });
    this.onBoard = here.line.id;
    this.toFork();
  },

  seek(where) {
    for (const [side, pane] of this.panes.entries()) pane.seek(where(pane.step.at, side));
    redraw();
  },

  toFork() {
    const fork = forkOf(...this.panes.map(({ line }) => line.tip));
    this.seek(() => fork.at + 1);
  },

  draw() {
    if (!byId("compare").open) return;
    // When the board follows the game onto a new line, so does a pane that was at the old one's end.
    const follower = this.panes.find(({ id, isAtEnd }) => id === this.onBoard && isAtEnd);
    const isNew = ![this.onBoard, ...this.panes.map(({ id }) => id)].includes(here.line.id);
    if (isNew) follower?.seek(Infinity, here.line);
    this.onBoard = here.line.id;
    for (const [side, pane] of this.panes.entries()) pane.draw(this.panes[1 - side].id);
    const steps = this.panes.map(({ step, line }) => [step.index, line.tip.index]).join();
    if (steps !== this.compared) this.describe();
    this.compared = steps;
  },

  /** Where the two lines differ between one meeting and the next. */
  listStretches(stretches) {
    const moves = ({ first, last }) =>
      first < last ? `${first}\u2013${last}` : first > last ? "none" : last;
    const words = ({ left, right, said }) =>
      `Moves ${moves(left)} against ${moves(right)}: ${said}`;
    const title = `${withCommas(stretches.length)} ${stretches.length > 1 ? "stretches" : "stretch"} between meetings`;
    byId("stretches").hidden = !stretches.length;
    const options = [title, ...stretches.map(words)].map((text) => make("option", text));
    if (String(stretches.map(words)) !== String(this.stretches?.map(words)))
      fill("stretches", options);
    this.stretches = stretches;
  },

  async describe() {
    this.asking?.abort();
    const { signal } = (this.asking = new AbortController());
    const [left, right] = this.panes;
    const other = { other_line: right.line.id, other_step: right.step.index };
    const pair = { ...keeper.looking(left.line, left.step), ...other };
    for (const pane of this.panes) markCards(pane.table, []);
    const { answer, trouble } = await outcomeOf(call("compare", pair, signal));
    if (trouble) fill("comparison", trouble);
    if (!answer || signal.aborted) return;
    const placesOn = (side) => answer.elsewhere.map(([card, ...places]) => [card, places[side]]);
    this.panes.forEach((pane, side) => markCards(pane.table, placesOn(side)));
    fill("comparison", answer.said);
    this.listStretches(answer.stretches);
  },
};

Object.assign(BUTTONS, {
  "open-compare": () => comparison.open(),
  "both-back": () => comparison.seek((at) => at - 1),
  "both-on": () => comparison.seek((at) => at + 1),
  "both-part": () => comparison.toFork(),
  "both-end": () => comparison.seek(() => Infinity),
});

PANELS.push(() => comparison.draw());

byId("stretches").addEventListener("change", ({ target }) => {
  const { left, right } = comparison.stretches[target.selectedIndex - 1] ?? {};
  if (left) comparison.seek((_, side) => [left, right][side].first - 1);
});

byId("compare").addEventListener("keydown", ({ key, target }) => {
  if (target.matches("input")) return;
  if (key === "ArrowLeft") BUTTONS["both-back"]();
  if (key === "ArrowRight") BUTTONS["both-on"]();
});
