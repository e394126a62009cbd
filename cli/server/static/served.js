// The keeper of a served game. Each change is sent as a command, and drawn once it is in the log.

class ServedGame {
  /** `update` is the server's first word on the game. */
  constructor(update) {
    Object.assign(this, update, { steps: game.steps });
    this.adviser = new Adviser(this);
  }

  /** A game that is in no database has no name to be found by. */
  get prefix() {
    return `${encodeURIComponent(this.key.startsWith("-") ? this.key : this.name)}:`;
  }

  /** What the server needs to know of the page. It refuses a change to a game that has moved on. */
  looking(line = here.line, at = here.at) {
    return { game: this.key, seq: this.seq, known: this.steps.length, line: line.name, at };
  }

  /** Take in an answer. Unless it says where to look, follow the game if we stood with it. */
  take({ look, said, ...update }) {
    if (keeper !== this) return;
    const before = [here.line.name, here.at];
    const following = before.join("@") === this.standing.join("@") && playing === null;
    const isNew = update.seq > this.seq;
    const renamed = update.name !== this.name;
    if (isNew) Object.assign(this, update);
    if (isNew) game.update(update.view, update.known);
    Object.assign(this, { name: update.name, player: update.player });
    if (said && !this.puzzle) say(said);
    if (!isNew && !look && !renamed) return;
    const [name, at] = look ?? (following ? this.standing : before);
    const named = game.line(name);
    // A line that forked or was renamed elsewhere may no longer pass the position on show.
    const isLost = !named || (!look && !following && forkOf(here.step, named.tip) !== here.step);
    if (look) pause();
    const hadCards = !look && hand.held;
    show(isLost ? here.step.line : named, isLost ? here.at : at, GLIDE, Boolean(look));
    if (hadCards && !hand.held) {
      hand.interrupted = true;
      say("The game has moved on elsewhere, so the cards in hand were put down.");
    }
    this.showTitle();
    link();
  }

  showTitle() {
    const name = this.puzzle ? `Practice: ${this.puzzle.name}` : this.name;
    byId("name").textContent = name;
    document.title = `${name}${DOT}cardlog`;
    // Practice is not kept, so nothing is written in it.
    for (const id of ["jot", "branch", "rename", "resign"])
      byId(id).disabled = !this.stored || !!this.puzzle;
    byId("undo").disabled = !this.stored;
    byId("practise").disabled = Boolean(this.puzzle);
  }

  async follow() {
    const had = { game: this.key, seq: this.seq, known: this.steps.length };
    const update = await call("follow", had, AbortSignal.timeout(PATIENCE));
    // A change of our own is on its way, with the same update and where to look.
    if (!this.changing) this.take(update);
  }

  async change(name, fields = {}, line = here.line, at = here.at) {
    this.changing = true;
    const sending = trying(() => call(name, { ...this.looking(line, at), ...fields }));
    const answer = await sending.finally(() => (this.changing = false));
    if (answer) this.take(answer);
    else if (keeper === this) {
      waiting = [];
      hand.putDown();
      this.adviser.moved();
      await trying(() => this.follow());
    }
    return Boolean(answer);
  }

  async play(move) {
    pause();
    this.adviser.drop();
    await this.change("move", { text: hand.board.write(move), auto: settings.auto });
  }

  undo() {
    return this.change("undo");
  }

  /** Words that were refused are offered again, and not lost. */
  async write(name, fields, position) {
    while (!(await this.change(name, fields, ...position())) && fields.text) {
      const question = `Not stored. ${byId("said").textContent}`;
      const text = await ask(question, {
        text: fields.text,
        long: name === "note",
        yes: "Try again",
      });
      if (!text) return;
      fields = { ...fields, text };
    }
  }

  note(text, step) {
    return this.write("note", { text }, () => this.positionOf(step));
  }

  changeNote({ id, step, text: was }, text) {
    return this.write("note", { note: id, text, was }, () => this.positionOf(step));
  }

  /** The game may have changed while a dialog was open. */
  positionOf(step) {
    return [here.path[step.at] === step ? here.line : step.line, step.at];
  }

  owns({ by }) {
    return this.stored && (by === null || by === this.player);
  }

  async branch() {
    const { step } = here;
    const text = await ask(`A name for the new line from move ${step.at}`, {
      text: "",
      yes: "Start it",
    });
    if (text) this.write("branch", { text }, () => this.positionOf(step));
  }

  async rename() {
    const { line, at } = here;
    const text = await ask("A new name for this line", { text: line.name, yes: "Rename" });
    if (text) this.write("rename", { text }, () => [line, at]);
  }

  async resign() {
    const { step } = here;
    const answer = await ask("Give this game up?", { yes: "Resign" });
    if (answer !== null) this.change("resign", {}, ...this.positionOf(step));
  }

  prompt() {
    if (this.resigned)
      Object.assign(byId("result"), { className: "lost", textContent: "Resigned" });
    const advice = this.adviser.prompt();
    if (advice.length) return advice;
    const offer = offerRetry(
      (losing) => this.adviser.practise(losing.line, losing.at),
      !here.at || here.step === here.line.tip,
    );
    if (offer.length) return offer;
    if (!this.stored)
      return ["This game is read from a file. ", button(() => storeFile(this), "Import it")];
    return here.line.tip.at || here.step.status !== "playing" ? [] : [HOW_TO_MOVE];
  }

  moved() {
    this.adviser.moved();
  }

  pickedUp(moves, board) {
    this.adviser.colour(moves, board);
  }
}

/** Put a game on the table, at the position that the `parts` of an address name, if any. */
function openGame(update, parts) {
  lay(new Game(update.view));
  keeper = new ServedGame(update);
  const [current, at] = [game.line(update.standing[0]), update.standing[1]];
  const named =
    (parts.line || parts.at) && linked(parts.line ? game.line(parts.line) : current, parts.at);
  show(...(named || [current, at]), 0);
  keeper.showTitle();
  writeLink();
}

function leaveGame() {
  keeper?.adviser.close();
  keeper = null;
  for (const id of ["compare", "export"]) byId(id).close();
  waiting = [];
}

Object.assign(KEYS, {
  i: () => keeper.adviser.hint(),
  v: () => keeper.adviser.toggleVerdicts(),
  enter: () => keeper.adviser.playSuggestion(),
  escape: () => keeper.adviser.stop(),
});

Object.assign(BUTTONS, {
  hint: KEYS.i,
  verdicts: KEYS.v,
  review: () => keeper.adviser.review(),
  practise: () => keeper.adviser.practise(),
  branch: () => keeper.branch(),
  rename: () => keeper.rename(),
  resign: () => keeper.resign(),
  "to-list": () => (location.hash = ""),
});

byId("name").before(byId("to-list"));
