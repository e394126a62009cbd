// Asking the solver about the position on show. Play goes on while it thinks.

const SETTLE = 120; // milliseconds at a position before it is worth asking about
const RETRY = 2000; // milliseconds before a question that failed is asked again
const VERDICTS = { winnable: "Still win", unwinnable: "Lose", unknown: "Unknown" };

const readMove = ([from, to, cards, notation, verdict, isChoice]) => ({
  from: game.slots[from],
  to: game.slots[to],
  cards: cards.split(" "),
  notation,
  verdict,
  isChoice,
});

/** Answers are kept by position, so none can be shown beside another. */
class Adviser {
  answers = new Map();
  judging = false; // whether verdicts are on

  constructor(served) {
    this.served = served;
  }

  /** The answers about a step, by the name of the question. */
  about(step) {
    if (!this.answers.has(step)) this.answers.set(step, {});
    return this.answers.get(step);
  }

  /** One question at a time. A hint is asked for, and the rest are asked as they are needed. */
  async consult(name, route = name) {
    this.asking?.abort();
    const { signal } = (this.asking = Object.assign(new AbortController(), { name }));
    const about = this.about(here.step);
    const answer = await trying(
      () => call(route, this.served.looking(), signal),
      (text) => signal.aborted || (this.trouble = text),
    );
    if (signal.aborted) return;
    this.asking = null;
    if (answer) about[name] = answer;
    redraw();
    if (hand.held) hand.hold(hand.held);
    if (answer) this.askWhatIsNeeded();
    else if (name !== "hint") this.settling = setTimeout(() => this.stop(), RETRY);
  }

  askWhatIsNeeded() {
    const { step } = here;
    const { exercise } = this.served;
    const needed = {
      shortcut: exercise?.waste && isATry(exercise, step),
      winnable: exercise && !exercise.waste && isATry(exercise, step) && step.status === "playing",
      "dead-end": !exercise && step.status === "playing",
      par: !exercise && step.status === "won" && !isSolvers(step),
      verdicts: this.judging && step.status === "playing",
    };
    const name = Object.keys(needed).find((name) => needed[name] && !this.about(step)[name]);
    if (name && !this.asking) this.consult(name);
  }

  /** Stop asking, and forget the hint. */
  drop() {
    clearTimeout(this.settling);
    this.asking?.abort();
    if (this.hinted) delete this.about(this.hinted).hint;
    Object.assign(this, { asking: null, trouble: null, hinted: null });
  }

  forget() {
    this.answers.clear();
    this.moved();
  }

  moved() {
    this.drop();
    const settle = () => (playing === null ? this.askWhatIsNeeded() : wait());
    const wait = () => (this.settling = setTimeout(settle, SETTLE));
    wait();
  }

  stop() {
    this.moved();
    redraw();
  }

  hint() {
    pause();
    if (here.step.status !== "playing") return say(`This line is ${here.step.status}.`);
    this.drop();
    this.hinted = here.step;
    this.consult("hint", this.served.exercise?.waste ? "shortcut-hint" : "hint");
    return redraw();
  }

  /** A deal that was asked for by its number has been judged already. */
  knowLost() {
    this.about(game.steps[0]).hint = { verdict: "unwinnable" };
    redraw();
  }

  get suggestion() {
    const move = this.about(here.step).hint?.move;
    return move && readMove(move);
  }

  playSuggestion() {
    if (this.suggestion && !hand.busy) hand.attempt(this.suggestion);
  }

  prompt() {
    const { exercise, review } = this.served;
    const { hint } = this.about(here.step);
    if (this.trouble) return [`${this.trouble} `];
    if (this.asking?.name === "hint")
      return ["Looking for a win\u2026 ", button(() => this.stop(), "Stop")];
    if (!hint) return [];
    if (hint.verdict === "unwinnable") {
      const why = exercise ? [] : [button(() => review.start(), "Find out why")];
      return [here.at ? "This cannot be won any more. " : "This deal cannot be won. ", ...why];
    }
    if (!hint.move) return ["The solver found neither a win nor a move to suggest in time. "];
    const guess = exercise?.waste ? " is the shorter way. " : " is a guess. ";
    const why = hint.movesLeft ? ` wins in ${plural(hint.movesLeft, "single move")}. ` : guess;
    return [...choiceLabel(this.suggestion), why, button(() => this.playSuggestion(), "Play it")];
  }

  toggleVerdicts() {
    this.judging = !this.judging;
    this.stop();
  }

  get verdicts() {
    return (this.judging && this.about(here.step).verdicts?.moves.map(readMove)) || [];
  }

  /** Each place where the cards in hand can go glows in the colour of its verdict. */
  colour(moves, board) {
    const { verdicts } = this;
    const verdictOf = (move) =>
      verdicts.find(({ notation }) => notation === board.write(move))?.verdict;
    for (const verdict of ["winnable", "unwinnable"]) {
      table.light(
        verdict,
        moves.filter((move) => verdictOf(move) === verdict).flatMap(({ to }) => table.top(to)),
      );
    }
  }

  verdictRows() {
    if (!this.judging) return [];
    const row = (...words) => make("p", "", ...words);
    const shut = shutButton(() => this.toggleVerdicts(), "Turn verdicts off");
    if (here.step.status !== "playing") return [row(shut, `This line is ${here.step.status}.`)];
    if (!this.verdicts.length) return [row(shut, "Judging each move\u2026")];
    const rows = Object.entries(VERDICTS).flatMap(([verdict, title]) => {
      const buttons = this.verdicts
        .filter((move) => move.verdict === verdict && move.isChoice)
        .map((move) => button(() => hand.busy || hand.attempt(move), ...choiceLabel(move)));
      return buttons.length ? [row(make("b", "", `${title}: `), ...buttons)] : [];
    });
    rows[0].prepend(shut);
    return rows;
  }
}

function shutButton(action, label) {
  const shut = Object.assign(button(action, "\u2715"), { className: "shut", title: label });
  shut.setAttribute("aria-label", label);
  return shut;
}

function drawAdvice() {
  const { adviser, review } = keeper;
  const move = adviser.suggestion || review.suggestion;
  byId("verdicts").setAttribute("aria-pressed", adviser.judging);
  const rows = make("div", "", ...review.rows(), ...adviser.verdictRows());
  // A button that is replaced while it is pressed would lose its click.
  if (rows.innerHTML !== byId("advice").innerHTML) byId("advice").replaceChildren(...rows.children);
  table.light("stuck", review.stuckCards());
  table.light(
    "suggested",
    move ? [...table.top(move.from, move.cards.length), ...table.top(move.to)] : [],
  );
}

PANELS.push(drawAdvice);
