// Cards home and cells free along a line, with its authors and marks, on a plot of 1000 by 100.

const PLOTTED = 1000; // points at most

/** Draw one of the chart's paths from these parts, each once. */
const trace = (id, ...parts) => byId(id).setAttribute("d", unique(parts.flat()).join(""));

class Chart {
  /** The position follows the pointer as it taps the chart, or drags along it. */
  constructor() {
    const plot = byId("plot");
    const follow = (event) => {
      const box = plot.getBoundingClientRect();
      seek(Math.round(((event.clientX - box.left) / box.width) * (this.path.length - 1)));
    };
    let press = null;
    plot.addEventListener("click", follow);
    plot.addEventListener("pointerdown", (event) => {
      press = { x: event.clientX, y: event.clientY, seeks: event.pointerType === "mouse" };
      plot.setPointerCapture(event.pointerId);
    });
    plot.addEventListener("pointermove", (event) => {
      if (!plot.hasPointerCapture(event.pointerId)) return;
      // A finger that goes up or down is scrolling.
      press.seeks ||=
        Math.abs(event.clientX - press.x) > Math.max(12, Math.abs(event.clientY - press.y));
      if (press.seeks) follow(event);
    });
  }

  x(step) {
    return ((1000 * step.at) / Math.max(this.path.length - 1, 1)).toFixed(1);
  }

  show({ line, path, step }) {
    const deck = game.slots.reduce((count, slot) => count + slot.cards.length, 0);
    const cells = game.board.all("cell").length;
    if (path !== this.path) {
      this.path = path;
      this.plot(deck, cells);
      this.annotate(game.marksAlong(path), turnsAlong(path, line));
    }
    trace("plot-cursor", `M${this.x(step)} 0V100`);
    fill("home", `${step.home} of ${deck} cards`);
    fill("free", `${step.free} of ${plural(cells, "cell")}`);
  }

  plot(deck, cells) {
    const { path } = this;
    const [start, tip] = [path[0], path.at(-1)];
    const stride = Math.ceil(path.length / PLOTTED);
    const points = path.filter((step) => step.at % stride === 0 || step === tip);
    const y = (share) => (97 - 84 * share).toFixed(1);
    const curve = points.map((step) => `L${this.x(step)} ${y(step.home / deck)}`).join("");
    const home = `M0 ${y(start.home / deck)}${curve}H1000`;
    const free = points.map((step) => `H${this.x(step)}V${y(step.free / cells)}`).join("");
    trace("plot-area", `${home}V100H0Z`);
    trace("plot-home", home);
    trace("plot-free", cells ? `M0 ${y(start.free / cells)}${free}H1000` : "");
    const fewest = path.reduce((least, step) => Math.min(least, step.free), cells);
    byId("plot").setAttribute(
      "aria-label",
      `Over ${plural(tip.at, "move")}, cards home go from ${start.home} to ${tip.home}. ` +
        `Free cells start at ${start.free}, are ${fewest} at the fewest, and end at ${tip.free}.`,
    );
  }

  annotate(marks, turns) {
    const marked = (word) => marks.filter(({ mark }) => mark === word);
    const dot = (step) => `M${this.x(step)} 5h.01`;
    const area = ({ since, on }) => `M${this.x(since)} 0H${this.x(on)}V100H${this.x(since)}Z`;
    const bar = ({ on }) => `M${this.x(on)} 0V100`;
    trace("plot-notes", this.path.filter((step) => step.notes.length).map(dot));
    trace("plot-wasted", marked("wasted").map(area));
    trace("plot-losing", marked("losing").map(bar));
    const band = ({ first, last, colour }) =>
      draw("path", { class: colour, d: `M${this.x(first.parent)} 105H${this.x(last)}` });
    fill("plot-authors", turns.slice(0, PLOTTED).map(band));
    const authors = [...new Map(turns.map((turn) => [turn.author, turn])).values()];
    const signs = Object.keys(MARKS).filter((word) => marked(word).length);
    const keyTo = (word) => make("span", make(`i.key.${word}`), `marked ${word}`);
    fill("legend", authors.map(authorLabel), signs.map(keyTo));
  }
}
