// The keeper of an exported page: a visitor's lines and notes, which stay in their browser.
//
// What is kept names a position by its `base`, a step of the page, and the `moves` from there.
// Each is two slots' indexes and a count of cards; on a line, then whether it was automatic,
// and any help.

const newId = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(16).padStart(8, "0");
const packMove = ({ from, to, cards }) => [from.index, to.index, cards.length];

class Visitor {
  prefix = "";

  constructor(view, key) {
    Object.assign(this, { view, key });
    this.load();
  }

  get name() {
    return settings.name || null;
  }

  load() {
    const empty = () => ({ lines: [], notes: [], takebacks: 0, turns: 0, blind: null });
    try {
      this.own = { ...empty(), ...kept.read(this.key) };
      this.merge();
    } catch {
      this.own = empty(); // something else has written under our key
      this.merge();
    }
  }

  /** Make the game the page's own and the visitor's together; or when blind, only the attempts. */
  merge() {
    const { lines, notes, blind } = this.own;
    game.update(this.view);
    const shown = lines.filter((own) => blind === null || own.blind === blind);
    const carriedOn = (line) => shown.some(({ name }) => name === line.name);
    const own = shown.map((line) => this.unpack(line));
    if (blind !== null) Object.assign(game, { lines: [], notes: [], marks: [] });
    game.lines = [...game.lines.filter((line) => !carriedOn(line)), ...own];
    this.notes = notes.map((own) => ({
      ...own,
      own,
      by: this.name,
      step: this.follow(own).at(-1),
    }));
    game.notes.push(...this.notes.filter(({ text }) => text));
    game.arrange();
  }

  /** The steps from `base` on. Each move is checked again. */
  follow({ base, moves }) {
    const steps = [game.steps[base]];
    for (const [from, to, count] of moves) {
      const move = game.boardAt(steps.at(-1)).judge(game.slots[from], game.slots[to], count);
      if (move.why) break;
      steps.push(game.stepAfter(steps.at(-1), move));
    }
    return steps;
  }

  unpack(own) {
    const [by, steps] = [this.name, this.follow(own)];
    const play = ([, , , auto, help]) => ({ by, auto, help, solver: false });
    const mine = new Map(steps.slice(1).map((step, number) => [step, play(own.moves[number])]));
    // The moves before theirs are credited as on the line that they left.
    const plays = new Map([...(game.line(own.left)?.plays ?? []), ...mine]);
    const { name, label, id } = own;
    return { name, label, id, by, solver: false, tip: steps.at(-1), plays, mine, own };
  }

  /** Keep what has changed, and show it at a move of the line of that name. */
  save(name, at, inTurn = false) {
    if (!kept.write(this.key, this.own) && !this.warned) {
      this.warned = true;
      say("This browser is not keeping your moves. Copy your reply before you leave.");
    }
    this.merge();
    pause();
    show(game.line(name) ?? game.lines[0], at, GLIDE, inTurn);
    writeLink();
  }

  /** A new line of the visitor's, with the moves up to a step of another. */
  startLine(line, step) {
    // A page may bring back a line that they sent before, which they can then carry on.
    const isTheirs =
      !line.own && this.name && line.by === this.name && !line.solver && step === line.tip;
    const taken = new Set([
      ...this.view.lines.map(([name]) => name),
      ...this.own.lines.map(({ name }) => name),
    ]);
    let name = "reply";
    for (let number = 2; taken.has(name); number++) name = `reply-${number}`;
    const { id, label } = isTheirs ? line : { id: newId(), label: name };
    const ownSoFar = line.own ? step.at - game.steps[line.own.base].at : 0;
    const start =
      ownSoFar > 0
        ? { base: line.own.base, moves: line.own.moves.slice(0, ownSoFar) }
        : { base: step.index, moves: [] };
    const [left, { blind }] = [line.own?.left ?? line.name, this.own];
    const own = { name: isTheirs ? line.name : name, id, label, ...start, left, blind };
    this.own.lines.push(own);
    return own;
  }

  play(move) {
    const { line, step, path, at } = here;
    let next = game.stepAfter(step, move);
    if (line.own && next === path[at + 1]) return seek(this.turnEnd(at + 1, 1));
    const goesOn = line.own && step === line.tip;
    const own = goesOn ? line.own : this.startLine(line, step);
    if (!goesOn) say(`You are on your own line, ${own.name}.`);
    if (!goesOn && line.mine?.has(path[at + 1])) this.own.takebacks += 1;
    own.turn = ++this.own.turns;
    own.moves.push([
      ...packMove(move),
      false,
      next.solver && this.own.blind === null ? "solver" : null,
    ]);
    for (const safe of settings.auto ? game.boardAt(next).safeMoves() : []) {
      own.moves.push([...packMove(safe), true, null]);
      next = game.stepAfter(next, safe);
    }
    this.save(own.name, next.at, true);
  }

  /** Past automatic moves: ahead to the last of them, or back to before the move that set them off. */
  turnEnd(at, way) {
    const isAuto = (step) => step?.parent && playOf(step, here.line).auto;
    while (isAuto(here.path[way > 0 ? at + 1 : at])) at += way;
    return way > 0 ? at : at - 1;
  }

  undo() {
    const { line, step, at } = here;
    if (!line.mine?.has(step)) return say("There is no move of yours to take back here.");
    const back = this.turnEnd(at, -1);
    if (step !== line.tip) return seek(back);
    if (
      this.notes.some(
        (note) => note.text && note.step.at > back && note.step === here.path[note.step.at],
      )
    ) {
      say("Your note on that move comes back if you play it again.");
    }
    line.own.moves.splice(back - at);
    this.own.takebacks += 1;
    if (line.own.moves.length || this.own.blind !== null) return this.save(line.name, back);
    this.own.lines = this.own.lines.filter((own) => own !== line.own);
    this.merge();
    this.save(game.steps[line.own.base].line.name, back);
  }

  owns(note) {
    return Boolean(note.own);
  }

  note(text, step) {
    const path = pathTo(step);
    const base = path.findLast(({ index }) => index < this.view.steps.length);
    if (!this.notes.some((note) => note.step === step && note.text === text)) {
      const where = { base: base.index, moves: path.slice(base.at + 1).map(packMove) };
      this.own.notes.push({
        ...where,
        text,
        id: newId(),
        time: Math.floor(Date.now() / 1000),
        version: 0,
      });
    }
    this.save(here.line.name, here.at);
  }

  /** A deleted note is remembered, so that a second reply withdraws it. */
  changeNote({ id }, text) {
    const own = this.own.notes.find((note) => note.id === id);
    Object.assign(own, { text, version: own.version + 1 });
    this.save(here.line.name, here.at);
  }

  /** Their notes that a reply of this line would carry, or else those that it would not. */
  notesOn(line, carried = true) {
    const isOn = ({ step }) => forkOf(step, line.tip) === step;
    return this.notes.filter((note) => note.step.line && isOn(note) === carried);
  }

  /** The line on show; or their latest, if this one has nothing more of theirs. */
  lineToSend() {
    const played = (line) => line.mine?.size;
    const latest = played(here.line) ? here.line : game.lines.findLast(played);
    if (!latest) return [here.line, ...game.lines].find((line) => this.notesOn(line).length);
    const missed = this.notesOn(latest, false);
    return this.notesOn(here.line).some((note) => missed.includes(note)) ? here.line : latest;
  }

  /** What the sender of a line's reply should know. */
  caveats(line) {
    const notes = this.notesOn(line, false).filter(({ text }) => text).length;
    const lines = game.lines.filter((other) => other !== line && other.mine?.size).length;
    const others = [lines && plural(lines, "other line"), notes && plural(notes, "note")].filter(
      Boolean,
    );
    const left = others.length
      ? ` It leaves out ${others.join(" and ")} of yours: each line is a reply of its own.`
      : "";
    return left + (this.name ? "" : " It has no name on it: give yours before you send it.");
  }

  reply(line) {
    // To play on from the solver's line is to take its moves so far.
    const isHelped = (step) => (line.mine.has(step) ? line.mine.get(step).help : step.solver);
    const hints = line.own ? pathTo(line.tip).filter(isHelped).length : 0;
    return writeReply(game, line, this.name, this.notes, [this.own.takebacks, hints]);
  }

  prompt() {
    if (this.own.blind !== null) return blindPrompt(this);
    const offer = offerRetry(
      (losing) => retryBlind(this, losing),
      !here.at || !this.hasLeftOpening,
    );
    if (offer.length || here.at || here.step.notes.length) return offer;
    if (here.line.tip.at) return ["Press play to watch, or move a card to try your own way."];
    return here.step.status === "playing" ? [HOW_TO_MOVE] : [];
  }

  moved() {
    this.hasLeftOpening = this.hasOpened;
    this.hasOpened = true;
  }
}
