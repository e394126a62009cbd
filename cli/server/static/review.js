// The review of a line. It is about the moves that the line had then, and says so if it has others.

class Review {
  of = null; // the line's id, and the step that it ended at
  found = null;

  constructor(served) {
    this.served = served;
  }

  async start() {
    pause();
    this.close();
    const { line } = here;
    const { signal } = (this.asking = new AbortController());
    this.of = { id: line.id, tip: line.tip };
    this.served.adviser.stop();
    const reviewing = async () => {
      const found = await call("review", this.served.looking(line, line.tip), signal);
      await this.served.follow();
      return found;
    };
    const { answer: found, trouble } = await outcomeOf(reviewing());
    if (signal.aborted) return;
    Object.assign(this, { found, trouble });
    // Go to where it was lost, unless the player has gone on meanwhile.
    if (found?.why && here.line.tip === line.tip && !hand.held) this.visit(found.lostAt);
    redraw();
  }

  close() {
    this.asking?.abort();
    Object.assign(this, { of: null, found: null, trouble: null, chosen: null });
  }

  /** It stays while its line, or the better way that it found, is on the table. */
  get isOnShow() {
    return Boolean(this.of && [this.of.id, this.found?.better].includes(here.line.id));
  }

  get isOutOfDate() {
    return game.line(this.of.id)?.tip !== this.of.tip;
  }

  visit(at) {
    visit(game.line(this.of.id), at);
  }

  watch() {
    const better = game.line(this.found.better);
    watchFrom(better, forkOf(better.tip, this.of.tip).at);
  }

  /** From the move that lost on, the cards that can never go home. */
  stuckCards() {
    const { found, of } = this;
    if (!found?.why || !this.isOnShow || this.isOutOfDate) return [];
    if (forkOf(here.step, of.tip).at < found.lostAt) return [];
    const lying = game.board.places.flatMap((slot) => table.stacks.get(slot));
    return lying.filter((card) => found.stuck.includes(card.dataset.card));
  }

  rows() {
    const shut = shutButton(() => (this.close(), redraw()), "Close the review");
    const name = quoted(game.line(this.of.id)?.name ?? "a deleted line");
    const again = button(() => this.start(), "Review again");
    if (this.trouble) return make("p", shut, `${this.trouble} `, again);
    if (!this.found) return make("p", shut, "Reviewing ", name, "\u2026");
    if (this.isOutOfDate) return make("p", shut, "The line has changed since its review. ", again);
    const title = make("b", "Review of ", name, ". ");
    return [make("p", shut, title, this.summary()), this.findings()];
  }

  /** A line that could be won may be in a game that was given up. */
  summary() {
    const { summary, outcome } = this.found;
    const isGivenUp = outcome === "still winnable" && resultWords()[0] === "lost";
    return isGivenUp ? `The game is lost, but this line is ${summary.toLowerCase()}` : summary;
  }

  findings() {
    const { mistakes, why, lostAt, instead, better } = this.found;
    const marked = this.stuckCards().length ? " The board marks them." : "";
    const goTo = (at, ...label) => button(() => this.visit(at), label);
    const stretch = ([, first, last, saved]) =>
      goTo(first, `${first}\u2013${last} `, make("small", `+${saved}`));
    const wasted = mistakes.filter(([mark]) => mark === "wasted").map(stretch);
    const show = here.step !== pathTo(this.of.tip)[lostAt] && goTo(lostAt, "Show");
    const choices = instead.map((move) => this.choice(readAdvice(move)));
    const watch = game.line(better) && mainButton(() => this.watch(), "Watch the better way");
    const retry = () => practise(this.served.key, game.line(this.of.id), this.of.tip);
    return [
      why && make("p", `${why}${marked} `, show),
      choices.length && make("p", `In place of move ${lostAt}, the win was kept by `, choices),
      wasted.length && make("p", "Wasted moves: ", wasted),
      mistakes.length && make("p", watch, button(retry, "Practise")),
    ];
  }

  /** A move that kept the win. Chosen, it shows itself on the board as a hint would. */
  choice(move) {
    const show = () => {
      this.chosen = move;
      this.visit(this.found.lostAt - 1);
    };
    return button(show, choiceLabel(move));
  }

  get suggestion() {
    const isThere = this.chosen && here.at === this.found.lostAt - 1 && this.isOnShow;
    return isThere && leadsTo(here.step, this.of.tip) ? this.chosen : null;
  }
}
