// The list of a line's moves, with its authors and notes, and the other lines that leave it.

const LISTED = 600; // a longer line is listed a part at a time

class MoveList {
  /** `visit(line, at)` is called when a move or another line is chosen. */
  constructor(visit) {
    this.element = byId("moves");
    this.visit = visit;
    this.rows = new WeakMap();
  }

  show(game, line, path, at) {
    const focused = this.element.contains(document.activeElement);
    if (path !== this.path || !this.buttons.has(at)) this.list(game, line, path, at);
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

  list(game, line, path, at) {
    const first = clamp(at - LISTED / 2, 0, Math.max(path.length - LISTED, 0));
    const end = Math.min(first + LISTED, path.length);
    const turns = new Map(turnsAlong(path, line).map((turn) => [turn.first, turn]));
    const items = [];
    const add = (className, ...content) =>
      items.push(make("li", `wide ${className}`, ...content), new Text("\n"));
    Object.assign(this, { line, path, buttons: new Map() });
    if (first) add("", this.button(first - 1, null, "Earlier moves"));
    for (const step of path.slice(first, end)) {
      if (turns.has(step)) add("turn", authorLabel(turns.get(step)));
      const row = this.row(game, step, playOf(step, line), game.markOf(step, path));
      items.push(row);
      for (const note of step.notes) add("note", ...noteWords(note));
      const forks = game
        .forksAt(step, path)
        .map((fork) => this.button(fork.at, fork.line, ...forkLabel(game, fork)));
      for (const fork of forks) add("fork", fork);
      this.buttons.set(step.at, [row.firstChild, ...forks]);
    }
    if (end < path.length) add("", this.button(end, null, "Later moves"));
    this.fill(items);
  }

  /** Rows that are still right stay where they are, so that a move costs one row and not all. */
  fill(items) {
    const wanted = new Set(items);
    for (const row of [...this.element.childNodes]) if (!wanted.has(row)) row.remove();
    let next = this.element.firstChild;
    for (const item of items) {
      if (item === next) next = next.nextSibling;
      else this.element.insertBefore(item, next);
    }
  }

  row(game, step, { auto, help, solver }, mark) {
    const looks = JSON.stringify([
      ...[auto, help, solver, mark?.mark, mark?.by, mark?.proved],
      step.glyphs.map(({ by, glyph }) => [by, glyph]),
    ]);
    const known = this.rows.get(step);
    if (known?.looks === looks) return known.row;
    const aid = help && !solver ? [make("small", "aid", help)] : [];
    const label = step.parent
      ? [
          make("span", "number", `${step.at} `),
          ...moveLabel(step),
          ...glyphLabels(step, false),
          ...aid,
          ...markLabel(mark, false),
        ]
      : [make("b", "", game.view.deal ? "The deal" : "The start")];
    const className = step.parent ? `move${auto ? " auto" : ""}` : "wide";
    // The newline keeps lines short in a page that is saved from the browser.
    const row = make("li", className, this.button(step.at, null, ...label), "\n");
    this.rows.set(step, { looks, row });
    return row;
  }

  /** It goes to a move of `line`, or with none of the line that is listed. */
  button(at, line, ...content) {
    return Object.assign(
      button(() => this.visit(line ?? this.line, at), ...content),
      { tabIndex: -1 },
    );
  }
}
