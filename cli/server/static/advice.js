// Asking the solver, and showing what it says. Play goes on while it thinks.

const SETTLE = 120; // milliseconds at a position before it is worth asking about
const CHALLENGE = "This could still be won. Find a move that keeps it so.";
const VERDICTS = { winnable: "Still win", unwinnable: "Lose", unknown: "Unknown" };
const IN_PRACTICE = {
  winnable: "That keeps the win. Play on.",
  unwinnable: "That cannot be won. Undo, and Hint shows a move that wins.",
  unknown: "The solver could not tell in time whether that keeps the win.",
};

const readMove = ([from, to, cards, notation, verdict]) => ({
  from: game.slots[from],
  to: game.slots[to],
  cards: cards.split(" "),
  notation,
  verdict,
});

class Adviser {
  constructor(served) {
    Object.assign(this, { served, words: [], verdicts: [], judging: false });
    this.showPanel();
  }

  /** One question at a time about the position on show. */
  ask(name, waiting, answered, about = this.served.looking()) {
    this.asking?.abort();
    const { signal } = (this.asking = new AbortController());
    if (waiting)
      this.say(
        `${waiting} `,
        button(() => this.stop(), "Stop"),
      );
    const failed = (text) => signal.aborted || this.say(text);
    return trying(async () => {
      const answer = await call(name, about, signal);
      if (!signal.aborted) answered(answer);
    }, failed);
  }

  say(...words) {
    this.words = words;
    describe();
  }

  prompt() {
    const { puzzle } = this.served;
    if (!puzzle) return this.words;
    const challenge = this.isTrying ? [] : [CHALLENGE];
    const back = `${addressOf(puzzle.game)}:${encodeURIComponent(puzzle.line)}@${puzzle.at + 1}`;
    const leave = button(() => (location.hash = back), "Back to the game");
    return [...(this.words.length ? this.words : challenge), " ", leave];
  }

  /** In practice: whether the board is any other than those that lead to the puzzle. */
  get isTrying() {
    const { puzzle } = this.served;
    return puzzle && here.step.index > puzzle.at;
  }

  /** Forget all that was about the position on show. */
  drop() {
    clearTimeout(this.settling);
    this.asking?.abort();
    Object.assign(this, { words: [], verdicts: [], suggestion: null });
    table.light("suggested");
    this.showPanel();
  }

  stop() {
    this.moved();
    describe();
  }

  /** For a game that leaves the table. */
  close() {
    this.reviewing?.abort();
    this.drop();
  }

  moved() {
    this.drop();
    const settle = () => (playing === null ? this.judgePosition() : wait());
    const wait = () => (this.settling = setTimeout(settle, SETTLE));
    wait();
  }

  async judgePosition() {
    const { step } = here;
    if (this.isTrying && step.status !== "won") {
      const asked = this.ask("winnable", null, ({ verdict }) => this.say(IN_PRACTICE[verdict]));
      const { signal } = this.asking;
      await asked;
      if (signal.aborted) return;
    }
    if (!this.judging || here.step !== step || step.status !== "playing") return;
    this.ask("verdicts", null, ({ moves }) => {
      this.verdicts = moves.map(readMove);
      this.showPanel();
      hand.hold(hand.held);
    });
  }

  hint() {
    pause();
    clearTimeout(this.settling);
    if (here.step.status === "won") return say("The game is won.");
    return this.ask("hint", "Looking for a win\u2026", ({ verdict, move, movesLeft }) => {
      if (verdict === "unwinnable")
        this.say(
          "This cannot be won any more. ",
          button(() => this.review(), "Find out why"),
        );
      else if (!move) this.say("The solver found neither a win nor a move to suggest in time.");
      else if (!movesLeft) this.suggest(readMove(move), " is a guess. ");
      else {
        const unit = movesLeft === 1 ? "single move" : "single moves";
        this.suggest(readMove(move), ` wins in ${movesLeft} ${unit}. `);
      }
      if (this.judging && !this.verdicts.length) this.judgePosition();
    });
  }

  suggest(move, why) {
    this.suggestion = move;
    table.light("suggested", [...table.top(move.from, move.cards.length), ...table.top(move.to)]);
    this.say(
      ...moveLabel(move),
      why,
      button(() => this.playSuggestion(), "Play it"),
    );
  }

  playSuggestion() {
    if (this.suggestion && !hand.busy) hand.attempt(this.suggestion);
  }

  toggleVerdicts() {
    this.judging = !this.judging;
    this.stop();
  }

  /** Each place where the cards in hand can go glows in the colour of its verdict. */
  colour(moves, board) {
    const verdictOf = (move) =>
      this.verdicts.find(({ notation }) => notation === board.write(move))?.verdict;
    for (const verdict of ["winnable", "unwinnable"]) {
      table.light(
        verdict,
        moves.filter((move) => verdictOf(move) === verdict).flatMap(({ to }) => table.top(to)),
      );
    }
  }

  /** A review is of a whole line, so it outlives a look around. */
  review() {
    this.reviewing?.abort();
    const { signal } = (this.reviewing = new AbortController());
    const { line } = here;
    const report = (...words) => {
      this.reviewed = words;
      this.showPanel();
    };
    const close = (label) => button(() => (this.reviewing.abort(), report()), label);
    report(`Reviewing ${line.name}\u2026 `, close("Stop"));
    return trying(async () => {
      const { summary, mistakes, why } = await call(
        "review",
        this.served.looking(line, line.tip.at),
        signal,
      );
      await this.served.follow();
      const goTo = ([mark, first, last]) =>
        button(
          () => visit(game.line(line.name) ?? here.line, first),
          first === last ? `${first}` : `${first}\u2013${last}`,
          ...markLabel({ mark, by: null }),
        );
      const said = why ? `${summary} ${why.text} ` : `${summary} `;
      if (!signal.aborted) report(said, ...mistakes.map(goTo), close("Close"));
    }, report);
  }

  practise(line = here.line, at = line.tip.at) {
    clearTimeout(this.settling);
    const open = ({ key }) => (location.hash = addressOf(key));
    const about = this.served.looking(line, at);
    return this.ask("practise", "Looking for the losing move\u2026", open, about);
  }

  showPanel() {
    byId("verdicts").setAttribute("aria-pressed", this.judging);
    const rows = this.reviewed?.length ? [make("p", "", ...this.reviewed)] : [];
    if (this.judging) rows.push(...this.verdictRows());
    byId("advice").replaceChildren(...rows);
  }

  verdictRows() {
    if (here.step.status !== "playing") return [make("p", "", "No move is legal.")];
    if (!this.verdicts.length) return [make("p", "", "Judging each move\u2026")];
    // One empty cell is as good as another, so only moves to the first are named.
    const others = game.boardAt(here.step).empty("cell").slice(1);
    return Object.entries(VERDICTS).flatMap(([verdict, title]) => {
      const moves = this.verdicts.filter(
        (move) => move.verdict === verdict && !others.includes(move.to),
      );
      const buttons = moves.map((move) =>
        button(() => hand.busy || hand.attempt(move), ...moveLabel(move)),
      );
      return moves.length ? [make("p", "", make("b", "", `${title}: `), ...buttons)] : [];
    });
  }
}
