// Two lines side by side. The server says how their positions differ.

class Pane {
  constructor(line, changed) {
    this.lines = make(
      "select",
      "",
      ...game.lines.map((each) => make("option", "", lineWords(each))),
    );
    this.slider = Object.assign(make("input"), { type: "range", min: 0 });
    this.lines.setAttribute("aria-label", "Line");
    this.slider.setAttribute("aria-label", "Move");
    [this.felt, this.caption] = [make("div", "table"), make("p")];
    byId("panes").append(make("section", "pane", this.lines, this.slider, this.felt, this.caption));
    this.table = new Table(this.felt, game.slots, game.steps[0], game.tallestPile());
    const choices = game.lines;
    this.lines.selectedIndex = choices.indexOf(line);
    this.lines.addEventListener("change", () => {
      this.enter(choices[this.lines.selectedIndex]);
      changed();
    });
    this.slider.addEventListener("input", () => {
      this.seek(Number(this.slider.value));
      changed();
    });
    this.enter(line);
  }

  enter(line) {
    Object.assign(this, { line, path: pathTo(line.tip) });
    this.slider.max = line.tip.at;
    this.seek(this.at ?? Infinity);
  }

  seek(at) {
    this.at = this.slider.value = clamp(at, 0, this.line.tip.at);
    const step = this.path[this.at];
    this.table.show(step, GLIDE);
    this.caption.replaceChildren(
      ...(step.parent ? moveSentence(step, playOf(step, this.line)) : ["The deal"]),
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
    const others = game.lines.filter((line) => line !== here.line);
    if (!others.length)
      return say("There is only one line. Step back and play another move to make a second.");
    for (const pane of this.panes) pane.table.clear();
    byId("panes").replaceChildren();
    byId("compare").showModal();
    // The line that is most like the one on show.
    const shared = (line) => forkOf(line.tip, here.line.tip).at;
    const other = others.reduce((best, line) => (shared(line) > shared(best) ? line : best));
    this.panes = [here.line, other].map((line) => new Pane(line, () => this.describe()));
    return this.toFork();
  },

  seek(where) {
    for (const pane of this.panes) pane.seek(where(pane.at));
    return this.describe();
  },

  toFork() {
    const fork = forkOf(...this.panes.map(({ line }) => line.tip));
    return this.seek(() => fork.at + 1);
  },

  describe() {
    this.asking?.abort();
    const { signal } = (this.asking = new AbortController());
    const [left, right] = this.panes;
    const pair = {
      ...keeper.looking(left.line, left.at),
      other_line: right.line.name,
      other_at: right.at,
    };
    const tell = (text) => (byId("comparison").textContent = text);
    return trying(async () => {
      const { elsewhere, said } = await call("compare", pair, signal);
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

byId("compare").addEventListener("keydown", ({ key, target }) => {
  if (target.matches("input")) return;
  if (key === "ArrowLeft") BUTTONS["both-back"]();
  if (key === "ArrowRight") BUTTONS["both-on"]();
});
