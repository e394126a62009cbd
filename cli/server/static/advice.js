// Asking the solver about the position on show. Play goes on while it thinks.

const SETTLE = 120; // milliseconds at a position before it is worth asking about
const RETRY = 2000; // milliseconds before a question that failed is asked again
const VERDICTS = { winnable: "Still win", unwinnable: "Lose", unknown: "Unknown" };

function readAdvice([from, to, cards, notation, verdict, isChoice]) {
  return { ...readMove(game.slots, from, to, cards), notation, verdict, isChoice };
}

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
    const { answer, trouble } = await outcomeOf(call(route, this.served.looking(), signal));
    if (signal.aborted) return;
    this.asking = null;
    if (trouble) this.trouble = trouble;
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
    return move && readAdvice(move);
  }

  playSuggestion() {
    if (this.suggestion && !hand.busy) hand.attempt(this.suggestion);
  }

  prompt() {
    const { exercise, review } = this.served;
    const { hint } = this.about(here.step);
    if (this.trouble) return `${this.trouble} `;
    if (this.asking?.name === "hint")
      return ["Looking for a win\u2026 ", button(() => this.stop(), "Stop")];
    if (!hint) return null;
    if (hint.verdict === "unwinnable") {
      const why = !exercise && button(() => review.start(), "Find out why");
      return [here.at ? "This cannot be won any more. " : "This deal cannot be won. ", why];
    }
    if (!hint.move) return "The solver found neither a win nor a move to suggest in time. ";
    const guess = exercise?.waste ? " is the shorter way. " : " is a guess. ";
    const why = hint.movesLeft ? ` wins in ${plural(hint.movesLeft, "single move")}. ` : guess;
    return [...choiceLabel(this.suggestion), why, button(() => this.playSuggestion(), "Play it")];
  }

  toggleVerdicts() {
    this.judging = !this.judging;
    this.stop();
  }

  get verdicts() {
    return (this.judging && this.about(here.step).verdicts?.moves.map(readAdvice)) || [];
  }

  /** Each place where the cards in hand can go glows in the colour of its verdict. */
  colour(moves, board) {
    const { verdicts } = this;
    const verdictOf = (move) =>
      verdicts.find(({ notation }) => notation === board.write(move))?.verdict;
    for (const verdict of ["winnable", "unwinnable"]) {
      table.light(verdict, table.targets(moves.filter((move) => verdictOf(move) === verdict)));
    }
  }

  verdictRows() {
    const shut = shutButton(() => this.toggleVerdicts(), "Turn verdicts off");
    if (here.step.status !== "playing") return make("p", shut, `This line is ${here.step.status}.`);
    if (!this.verdicts.length) return make("p", shut, "Judging each move\u2026");
    const rows = Object.entries(VERDICTS).flatMap(([verdict, title]) => {
      const buttons = this.verdicts
        .filter((move) => move.verdict === verdict && move.isChoice)
        .map((move) => button(() => hand.busy || hand.attempt(move), choiceLabel(move)));
      return buttons.length ? [make("p", make("b", `${title}: `), buttons)] : [];
    });
    rows[0].prepend(shut);
    return rows;
  }
}

const shutButton = (action, title) =>
  button(action, { class: "shut", title, "aria-label": title }, "\u2715");

function drawAdvice() {
  const { adviser, review } = keeper;
  const move = adviser.suggestion || review.suggestion;
  byId("verdicts").setAttribute("aria-pressed", adviser.judging);
  const verdicts = adviser.judging && adviser.verdictRows();
  const rows = make("div", review.isOnShow && review.rows(), verdicts);
  // A button that is replaced while it is pressed would lose its click.
  if (rows.innerHTML !== byId("advice").innerHTML) fill("advice", ...rows.children);
  table.light("stuck", review.stuckCards());
  const cards = move ? [...table.top(move.from, move.cards.length), ...table.top(move.to)] : [];
  table.light("suggested", cards);
}

PANELS.push(drawAdvice);
