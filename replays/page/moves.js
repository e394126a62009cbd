// The list of a line's moves, with its notes and the other lines that leave it.

const LISTED = 600; // a longer line is listed a part at a time

/** A move in short: its cards, and where they go. */
function moveLabel(step) {
  const more = step.cards.length > 1 ? [make("small", "", `+${step.cards.length - 1}`)] : [];
  const to = make("span", "to", make("span", "unseen", " to "), placeName(step.to));
  return [cardChip(step.cards[0]), ...more, to];
}

/** A note, after its author's name. */
function noteWords({ text, by }) {
  return by === null ? [text] : [make("b", "", make("bdi", "", by), ": "), text];
}

/** Who played a move, and with what help. */
function credit({ by, help }) {
  const name = by === null ? [] : [" by ", make("bdi", "", by)];
  return help ? [...name, help === "hint" ? " (hint)" : " (solver)"] : name;
}

const MARKS = {
  losing: ["??", "This move lost the game."],
  wasted: ["?!", "There is a shorter way."],
};

/** A review's mark as a sign, or else in words. */
function markLabel(mark, inWords) {
  if (!mark) return [];
  const [sign, words] = MARKS[mark];
  const label = make("b", `mark ${mark}`, inWords ? ` ${sign} ${words}` : sign);
  label.title = words;
  return [label];
}

/** A move in full, for the caption. */
function moveSentence(step) {
  if (!step.parent) return [make("b", "", game.deal ? "The deal" : "The start")];
  const cards = step.cards.length > 3 ? [step.cards[0], step.cards.at(-1)] : step.cards;
  const chips = cards.map(cardChip);
  if (cards !== step.cards) chips.splice(1, 0, " down to ");
  const from = `from ${placeName(step.from)}`;
  const way = step.to.kind === "home" ? `home ${from}` : `${from} to ${placeName(step.to)}`;
  return [
    make("b", "", `${step.at}. `),
    ...chips,
    ` ${way}${step.auto ? ", automatically" : ""} `,
    make("code", "", step.notation),
    ...credit(step),
    make("span", "unseen", step.status === "playing" ? "" : ` The game is ${step.status}.`),
  ];
}

class MoveList {
  /** `visit(line, at)` is called when a move or another line is chosen. */
  constructor(visit) {
    this.element = byId("moves");
    this.visit = visit;
  }

  show(line, path, at) {
    const focused = this.element.contains(document.activeElement);
    if (line !== this.line || !this.buttons.has(at)) this.list(line, path, at);
    this.current?.removeAttribute("aria-current");
    // Tab stops at the current move and the lines that leave it; the arrow keys do the rest.
    for (const button of this.stops ?? []) button.tabIndex = -1;
    this.stops = this.buttons.get(at);
    for (const button of this.stops) button.tabIndex = 0;
    [this.current] = this.stops;
    this.current.setAttribute("aria-current", "step");
    if (focused) this.current.focus({ preventScroll: true });
    this.reveal(this.current);
  }

  /** Scroll the list, but never the page. */
  reveal(button) {
    const list = this.element;
    const top = button.offsetTop - list.scrollTop;
    if (top < 30 || top > list.clientHeight - 90) {
      list.scrollTop = button.offsetTop - list.clientHeight / 3;
    }
  }

  list(line, path, at) {
    const first = clamp(at - LISTED / 2, 0, Math.max(path.length - LISTED, 0));
    const end = Math.min(first + LISTED, path.length);
    const items = document.createDocumentFragment();
    // The newline keeps lines short in a page that is saved from the browser.
    const add = (className, ...content) => items.append(make("li", className, ...content), "\n");
    this.line = line;
    this.buttons = new Map();
    if (first) add("wide", this.button(line, first - 1, "Earlier moves"));
    for (const step of path.slice(first, end)) {
      const move = step.parent
        ? this.button(line, step.at, make("span", "number", `${step.at} `), ...moveLabel(step))
        : this.button(line, 0, ...moveSentence(step));
      move.append(...markLabel(markOf(step, path), false));
      add(step.parent ? `move${step.auto ? " auto" : ""}` : "wide", move);
      for (const note of step.notes) add("wide note", ...noteWords(note));
      const forks = step.children
        .filter((child) => child !== path[step.at + 1])
        .map((child) => {
          const name = make("bdi", "", child.line.name);
          const number = make("span", "number", ` ${child.at} `);
          return this.button(child.line, child.at, name, number, ...moveLabel(child));
        });
      for (const fork of forks) add("wide fork", fork);
      this.buttons.set(step.at, [move, ...forks]);
    }
    if (end < path.length) add("wide", this.button(line, end, "Later moves"));
    this.element.replaceChildren(items);
  }

  button(line, at, ...content) {
    const button = make("button", "", ...content);
    button.tabIndex = -1;
    button.addEventListener("click", () => this.visit(line, at));
    return button;
  }
}
