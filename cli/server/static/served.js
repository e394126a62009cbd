// The keeper of a served game. Each change is sent as a command, and drawn once it is in the log.

class ServedGame {
  /** `update` is the server's first word on the game. */
  constructor(update) {
    Object.assign(this, update, { steps: game.steps });
    this.adviser = new Adviser(this);
    this.review = new Review(this);
    this.addWhatTheLibraryKnows();
  }

  get title() {
    return this.exercise?.name ?? this.name;
  }

  /** A game that is in no database has no name to be found by. */
  get prefix() {
    return `${encodeURIComponent(this.key.startsWith("-") ? this.key : this.name)}:`;
  }

  get isRetrying() {
    return Boolean(this.exercise);
  }

  /** Practice is not kept, so nothing is written in it. */
  get isKept() {
    return this.stored && !this.exercise;
  }

  /** What the server needs to know of the page. It refuses a move in a game that has moved on. */
  looking(line = here.line, step = here.step) {
    const { key, seq, steps } = this;
    return { game: key, seq, known: steps.length, line: line.id, step: step.index };
  }

  addWhatTheLibraryKnows() {
    game.marks.forEach((mark, number) => (mark.proved = this.proved[number]));
    game.setResults(this.results);
  }

  /** Take in an answer. Unless it says where to look, follow the game if we stood with it. */
  take({ look, said, ...update }) {
    if (keeper !== this) return;
    if (said && !this.exercise) say(said);
    const stoodWithIt = `${here.line.id},${here.at}` === this.standing.join() && playing === null;
    const differs = ([key, value]) => String(this[key]) !== String(value);
    const isNew = update.seq > this.seq || (!update.view && Object.entries(update).some(differs));
    if (!isNew && !look) return;
    if (isNew) {
      // Help is recorded for whoever asked for it, so another player has to ask again.
      if (update.you !== this.you) {
        this.adviser.forget();
        this.review.close();
      }
      Object.assign(this, update);
      game.update(this.view, this.known);
      this.addWhatTheLibraryKnows();
    }
    const [id, at] = look ?? (stoodWithIt ? this.standing : []);
    const hadCards = !look && hand.held;
    if (look) pause();
    if (game.line(id)) show(game.line(id), at, GLIDE, Boolean(look));
    else showAgain();
    if (hadCards && !hand.held) {
      hand.interrupted = true;
      say("The game has moved on elsewhere, so the cards in hand were put down.");
    }
    link();
  }

  async follow() {
    const had = { game: this.key, seq: this.seq, known: this.steps.length };
    const update = await call("follow", had, AbortSignal.timeout(PATIENCE));
    // A change of our own is on its way, or has come, with the same update and where to look.
    if (!this.changing && (update.view || had.seq === this.seq)) this.take(update);
  }

  /** Gives the reason why the change was refused, if it was. */
  async change(name, fields = {}, about = this.looking()) {
    this.changing = true;
    const sent = call(name, { ...about, ...fields });
    const { answer, trouble } = await outcomeOf(sent).finally(() => (this.changing = false));
    if (answer) this.take(answer);
    else if (keeper === this) {
      waiting = [];
      hand.putDown();
      this.adviser.moved();
      await outcomeOf(this.follow()); // the refusal is the trouble to tell of
    }
    return trouble;
  }

  /** A change with no dialog to show a refusal in. */
  async act(...change) {
    const refusal = await this.change(...change);
    if (refusal) say(refusal);
  }

  play(move) {
    pause();
    this.adviser.drop();
    // A safe card going home by itself could put the goal of a shorter way out of reach.
    const auto = settings.auto && !this.exercise?.waste;
    return this.act("move", { text: hand.board.write(move), auto });
  }

  undo() {
    return this.act("undo");
  }

  redo() {
    return this.act("redo");
  }

  note(text, step) {
    return this.change("note", { text }, this.looking(here.line, step));
  }

  changeNote({ id, text: was }, text) {
    return this.change("note", { note: id, text, was });
  }

  /** What an old release left unsigned is taken to be. */
  isYours({ person }) {
    return person === null || person === game.author(this.you).person;
  }

  /** Whether a note or a line is theirs to change. */
  owns(what) {
    return this.isKept && (this.isYours(what) || what.person === " #nobody");
  }

  prompt() {
    const { line, step } = here;
    const advice = this.adviser.prompt();
    if (this.exercise) return practicePrompt(this, advice);
    if (advice) return advice;
    const time = this.time && this.isYours(line) ? `${this.time} of play. ` : "";
    const { par, "dead-end": end } = this.adviser.about(step);
    if (step.status === "won" && !isSolvers(step))
      return [par?.said, helpWords(), time, mainButton(nextGame, "Next game")];
    const stuck = end?.isDeadEnd && deadEndWords();
    const retry = ({ on }) => practise(this.key, on.line, on);
    const offer = !this.review.isOnShow && offerRetry(retry, !step.at || step === line.tip);
    if (offer) return [stuck, offer];
    if (stuck || step.status === "lost") {
      const why = !this.review.isOnShow && button(() => this.review.start(), "Find out why");
      return [stuck, why, button(nextGame, "Next game")];
    }
    if (this.stored) return !line.tip.at && HOW_TO_MOVE;
    const store = button(() => storeFile(this), "Import it");
    return ["This game is not in your library, so it can only be watched. ", store];
  }

  /** Par is in single moves, so the count of moves is not set beside it. */
  banner() {
    const { over } = this.adviser.about(here.step).par ?? {};
    if (over === undefined || isSolvers(here.step)) return undefined;
    return over ? `Won, ${Math.abs(over)} ${over > 0 ? "over" : "under"} par` : "Won, on par";
  }

  moved() {
    showGoal(false);
    this.adviser.moved();
  }

  pickedUp(moves, board) {
    this.adviser.colour(moves, board);
  }
}

/** A game that is left at a dead end is resigned, or it would stay unfinished. */
async function nextGame() {
  const [served, { line, step }, cells] = [keeper, here, game.board.all("cell").length];
  const isOpen = game.results.some((part) => served.isYours(part) && part.result === "playing");
  const isStuck = served.adviser.about(step)["dead-end"]?.isDeadEnd && step === line.tip;
  const isGivenUp = isOpen && isStuck && served.isKept && served.isYours(line);
  const { variant, key, view } = served;
  const difficulty = kept.read(`cardlog difficulty ${key}`) ?? "";
  const dealt = await newGame.dealLike({ variant, cells, houseRules: view.houseRules, difficulty });
  if (!dealt || !isGivenUp) return;
  const refusal = await served.change("resign", {}, served.looking(line, step));
  say(refusal ?? `${served.name} was at a dead end, and counts as lost.`);
}

let afterOpening = null;

/** Go to a game, and then `act` on it. */
function openAnd(key, act) {
  afterOpening = { key, act };
  location.hash = addressOf(key);
}

/** Put a game on the table, at the position that the `parts` of an address name, if any. */
function openGame(update, parts) {
  lay(new Game(update.view), update.rules);
  keeper = new ServedGame(update);
  const [current, at] = [game.line(update.standing[0]), update.standing[1]];
  const line = parts.line ? game.lineCalled(parts.line) : current;
  show(...(((parts.line || parts.at) && linked(line, parts.at)) || [current, at]), 0);
  writeLink();
  if (afterOpening?.key === keeper.key) afterOpening.act();
  afterOpening = null;
}

function leaveGame() {
  if (!keeper) return;
  pause();
  dropQuestion();
  keeper.adviser.drop();
  keeper.review.close();
  keeper = null;
  for (const dialog of document.querySelectorAll(".of-game, #compare, #export")) dialog.close();
  waiting = [];
}
