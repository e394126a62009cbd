// Cards home and cells free along a line, on a plot of 1000 by 100.

const PLOTTED = 1000; // points at most
const deckSize = slots.reduce((count, slot) => count + slot.cards.length, 0);

class Chart {
  /** `seek(at)` is called as the pointer presses or drags along the chart. */
  constructor(seek) {
    const plot = byId("plot");
    const follow = (event) => {
      const box = plot.getBoundingClientRect();
      seek(Math.round(((event.clientX - box.left) / box.width) * (this.path.length - 1)));
    };
    plot.addEventListener("click", follow);
    plot.addEventListener("pointerdown", (event) => plot.setPointerCapture(event.pointerId));
    plot.addEventListener("pointermove", (event) => {
      if (plot.hasPointerCapture(event.pointerId)) follow(event);
    });
  }

  x(step) {
    return ((1000 * step.at) / Math.max(this.path.length - 1, 1)).toFixed(1);
  }

  show(path, at) {
    if (path !== this.path) this.plot(path);
    byId("plot-cursor").setAttribute("d", `M${this.x(path[at])} 0V100`);
    byId("home").textContent = `${path[at].home} of ${deckSize} cards`;
    byId("free").textContent = `${path[at].free} of ${plural(cells.length, "cell")}`;
  }

  plot(path) {
    this.path = path;
    const tip = path.at(-1);
    const stride = Math.ceil(path.length / PLOTTED);
    const points = path.filter((step) => step.at % stride === 0 || step === tip);
    const y = (share) => (97 - 88 * share).toFixed(1);
    const home = points.map((step) => `L${this.x(step)} ${y(step.home / deckSize)}`).join("");
    const free = points.map((step) => `H${this.x(step)}V${y(step.free / cells.length)}`).join("");
    const noted = new Set(path.filter((step) => step.notes.length).map((step) => this.x(step)));
    byId("plot-home").setAttribute("d", `M-9 109V${y(path[0].home / deckSize)}${home}H1009V109Z`);
    byId("plot-free").setAttribute(
      "d",
      cells.length ? `M0 ${y(path[0].free / cells.length)}${free}H1000` : "",
    );
    byId("plot-notes").setAttribute("d", [...noted].map((x) => `M${x} 6h.01`).join(""));
    const fewest = path.reduce((least, step) => Math.min(least, step.free), cells.length);
    byId("plot").setAttribute(
      "aria-label",
      `Over ${plural(tip.at, "move")}, cards home go from ${path[0].home} to ${tip.home}. ` +
        `Free cells start at ${path[0].free}, are ${fewest} at the fewest, and end at ${tip.free}.`,
    );
  }
}
