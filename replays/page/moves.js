// The list of a line's moves, with its authors and notes, and the other lines that leave it.

const LISTED = 600; // a longer line is listed a part at a time

class MoveList {
  element = byId("moves");
  rows = new WeakMap();

  show({ line, path, at }) {
    const focused = this.element.contains(document.activeElement);
    if (path !== this.path || !this.buttons.has(at)) this.list(line, path, at);
    this.current?.removeAttribute("aria-current");
    // Tab stops at the current move and the lines that leave it; the arrow keys do the rest.
    for (const stop of this.stops ?? []) stop.tabIndex = -1;
    this.stops = this.buttons.get(at);
    for (const stop of this.stops) stop.tabIndex = 0;
    [this.current] = this.stops;
    this.current.setAttribute("aria-current", "step");
    if (focused) this.current.focus({ preventScroll: true });
    this.reveal(this.current);
  }

  /** Scroll the list, but never the page. */
  reveal(move) {
    const list = this.element;
    const top = move.offsetTop - list.scrollTop;
    if (top < 30 || top > list.clientHeight - 60)
      list.scrollTop = move.offsetTop - list.clientHeight / 3;
  }

  list(line, path, at) {
    const first = clamp(at - LISTED / 2, 0, Math.max(path.length - LISTED, 0));
    const end = Math.min(first + LISTED, path.length);
    const turns = new Map(turnsAlong(path, line).map((turn) => [turn.first, turn]));
    const items = [];
    const add = (name, ...content) => items.push(make(name, content), new Text("\n"));
    Object.assign(this, { line, path, buttons: new Map() });
    if (first) add("li.wide", this.button(first - 1, "Earlier moves"));
    for (const step of path.slice(first, end)) {
      if (turns.has(step)) add("li.wide.turn", authorLabel(turns.get(step)));
      const row = this.row(step, playOf(step, line), game.markOf(step, path));
      items.push(row);
      for (const note of step.notes) add("li.wide.note", noteWords(note));
      const forks = game.forksAt(step, path).map(forkButton);
      for (const fork of forks) add("li.wide.fork", Object.assign(fork, { tabIndex: -1 }));
      this.buttons.set(step.at, [row.firstChild, ...forks]);
    }
    if (end < path.length) add("li.wide", this.button(end, "Later moves"));
    // Rows that are still right stay where they are, so that a move costs one row and not all.
    reconcile(this.element, items);
  }

  row(step, { auto, help, solver }, mark) {
    const looks = JSON.stringify([
      ...[auto, help, solver, mark?.mark, mark?.by, mark?.proved],
      step.glyphs.map(({ by, glyph }) => [by, glyph]),
    ]);
    const known = this.rows.get(step);
    if (known?.looks === looks) return known.row;
    const aid = help && !solver && make("small.aid", help);
    const number = make("span.number", `${step.at} `);
    const label = step.parent
      ? [number, moveLabel(step), glyphLabels(step, false), aid, markLabel(mark, false)]
      : startLabel();
    const name = step.parent ? `li.move${auto ? ".auto" : ""}` : "li.wide";
    // The newline keeps lines short in a page that is saved from the browser.
    const row = make(name, this.button(step.at, label), "\n");
    this.rows.set(step, { looks, row });
    return row;
  }

  /** It goes to a move of whichever line is listed by then. */
  button(at, label) {
    return button(() => visit(this.line, at), { tabindex: -1 }, label);
  }
}
