// Two lines side by side. The server says how their positions differ.

class Pane {
  constructor(line) {
    this.lines = make("select");
    this.slider = Object.assign(make("input"), { type: "range", min: 0 });
    this.lines.setAttribute("aria-label", "Line");
    this.slider.setAttribute("aria-label", "Move");
    [this.felt, this.caption] = [make("div", "table"), make("p")];
    byId("panes").append(make("section", "pane", this.lines, this.slider, this.felt, this.caption));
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

  /** A pane knows its line only by id. If that is deleted, another takes its place. */
  get line() {
    return game.line(this.id) ?? game.findAgain(this.id, this.step)[0];
  }

  seek(at, line = this.line) {
    const step = pathTo(line.tip)[clamp(at, 0, line.tip.at)];
    Object.assign(this, { id: line.id, step, isAtEnd: step === line.tip });
  }

  /** At its line's end, it follows new moves. */
  draw() {
    this.seek(this.isAtEnd ? Infinity : this.step.at);
    const { line, step } = this;
    listLines(this.lines, line);
    Object.assign(this.slider, { max: line.tip.at, value: step.at });
    if (this.table.step !== step) this.table.show(step, GLIDE);
    this.caption.replaceChildren(
      ...(step.parent ? moveSentence(step, playOf(step, line)) : ["The deal"]),
    );
  }

  /** Mark the cards that lie elsewhere on the other side. `places` are by card. */
  mark(places) {
    const marked = [];
    for (const [card, names] of places) {
      for (const name of names) {
        const slots = game.slots.filter((slot) => placeLetter(slot) === name);
        const there = slots.flatMap((slot) => this.table.stacks.get(slot));
        marked.push(there.findLast((each) => each.dataset.card === card && !marked.includes(each)));
      }
    }
    this.table.light("differs", marked.filter(Boolean));
  }
}

const comparison = {
  panes: [],

  open() {
    pause();
    for (const pane of this.panes) pane.table.clear();
    byId("panes").replaceChildren();
    byId("compare").showModal();
    // The line that is most like the one on show.
    const shared = (line) => forkOf(line.tip, here.line.tip).at;
    const other = game.lines
      .filter((line) => line !== here.line)
      .reduce((best, line) => (shared(line) > shared(best) ? line : best));
    Object.assign(this, { panes: [new Pane(here.line), new Pane(other)], compared: null });
    this.toFork();
  },

  seek(where) {
    for (const pane of this.panes) pane.seek(where(pane.step.at));
    redraw();
  },

  toFork() {
    const fork = forkOf(...this.panes.map(({ line }) => line.tip));
    this.seek(() => fork.at + 1);
  },

  draw() {
    if (!byId("compare").open) return;
    for (const pane of this.panes) pane.draw();
    const steps = this.panes.map(({ step }) => step.index).join();
    if (steps !== this.compared) this.describe();
    this.compared = steps;
  },

  describe() {
    this.asking?.abort();
    const { signal } = (this.asking = new AbortController());
    const [left, right] = this.panes;
    const other = { other_line: right.line.id, other_step: right.step.index };
    const tell = (text) => (byId("comparison").textContent = text);
    for (const pane of this.panes) pane.mark([]);
    return trying(async () => {
      const pair = { ...keeper.looking(left.line, left.step), ...other };
      const { elsewhere, said } = await call("compare", pair, signal);
      if (signal.aborted) return;
      this.panes.forEach((pane, side) =>
        pane.mark(elsewhere.map(([card, ...places]) => [card, places[side]])),
      );
      tell(said);
    }, tell);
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

byId("compare").addEventListener("keydown", ({ key, target }) => {
  if (target.matches("input")) return;
  if (key === "ArrowLeft") BUTTONS["both-back"]();
  if (key === "ArrowRight") BUTTONS["both-on"]();
});
