// The keeper of a served game. Each change is sent as a command, and drawn once it is in the log.

class StoredGame {
  /** `news` is the server's first word on the game. */
  constructor(news) {
    Object.assign(this, news);
    this.adviser = new Adviser(this);
  }

  /** A game that is in no database has no name to be found by. */
  get prefix() {
    return `${encodeURIComponent(this.key.startsWith("-") ? this.key : this.name)}:`;
  }

  /** What the server needs to know of the page. It refuses a change to a game that has moved on. */
  looking(line = here.line, at = here.at) {
    return { game: this.key, seq: this.seq, known: game.steps.length, line: line.name, at };
  }

  /** Take in an answer. Unless it says where to look, follow the game if we stood with it. */
  take({ look, said, ...news }) {
    if (keeper !== this) return;
    const before = [here.line.name, here.at];
    const following = before.join("@") === this.standing.join("@") && playing === null;
    const isNew = news.seq > this.seq;
    const renamed = news.name !== this.name;
    if (isNew) Object.assign(this, news);
    if (isNew) game.update(news.view, news.known);
    this.name = news.name;
    if (said) say(said);
    if (!isNew && !look && !renamed) return;
    const [name, at] = look ?? (following ? this.standing : before);
    const named = game.line(name);
    // A line that forked or was renamed elsewhere may no longer pass the position on show.
    const isLost = !named || (!look && !following && forkOf(here.step, named.tip) !== here.step);
    if (look) pause();
    show(isLost ? here.step.line : named, isLost ? here.at : at, GLIDE, Boolean(look));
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
    const { game: key, seq, known } = this.looking();
    const news = await call("follow", { game: key, seq, known }, AbortSignal.timeout(PATIENCE));
    // A change of our own is on its way, with the same news and where to look.
    if (!this.changing) this.take(news);
  }

  async change(name, fields = {}, line = here.line, at = here.at) {
    this.changing = true;
    const answer = await trying(() => call(name, { ...this.looking(line, at), ...fields }));
    this.changing = false;
    if (keeper !== this) return;
    if (answer) this.take(answer);
    else {
      waiting = [];
      hand.putDown();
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
  async write(fields, line, at) {
    while (!(await this.change("note", fields, line, at)) && fields.text && keeper === this) {
      const question = `Not stored. ${byId("said").textContent}`;
      const text = await ask(question, { text: fields.text, long: true, yes: "Try again" });
      if (!text) return;
      fields = { ...fields, text };
    }
  }

  note(text, step) {
    return this.write({ text }, ...this.positionOf(step));
  }

  changeNote({ id, step }, text) {
    return this.write({ note: id, text }, ...this.positionOf(step));
  }

  /** The game may have changed while a dialog was open. */
  positionOf(step) {
    return [here.path[step.at] === step ? here.line : step.line, step.at];
  }

  owns({ by }) {
    return this.stored && by === this.player;
  }

  async branch() {
    const { step } = here;
    const text = await ask(`A name for the new line from move ${step.at}`, {
      text: "",
      yes: "Start it",
    });
    if (text) this.change("branch", { text }, ...this.positionOf(step));
  }

  async rename() {
    const { line, at } = here;
    const text = await ask("A new name for this line", { text: line.name, yes: "Rename" });
    if (text) this.change("rename", { text }, line, at);
  }

  async resign() {
    if ((await ask("Give this game up?", { yes: "Resign" })) !== null) this.change("resign");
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
    return here.line.tip.at ? [] : ["Drag a card, or tap it and then its place."];
  }

  moved() {
    this.adviser.moved();
  }

  pickedUp(moves, board) {
    this.adviser.colour(moves, board);
  }
}
