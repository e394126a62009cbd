// The keeper of an exported page: a visitor's lines and notes, which stay in their browser.

/** Their lines, ending with the one that they last moved on. */
const ownLines = () => game.lines.filter(({ own }) => own).sort((a, b) => a.own.turn - b.own.turn);

class Visitor {
  prefix = "";
  blind = keptInTab.read(blindKey()); // the position of the losing move that is being tried again
  undone = []; // the moves that Redo would play, the next one last

  constructor(view, isWhole) {
    Object.assign(this, { view, key: `cardlog ${view.id}`, title: view.name });
    this.load();
    try {
      const before = JSON.stringify(this.work);
      game.update(view);
      this.misfits = takeInOldWork(this.work, view, isWhole);
      if (JSON.stringify(this.work) !== before) this.keep();
    } catch {
      // Something else has written under a key like those of release 2.
    }
    this.load();
  }

  get player() {
    return settings.name || null;
  }

  get isRetrying() {
    return Boolean(this.retried);
  }

  load() {
    this.loaded = kept.text(this.key);
    try {
      this.work = { ...noWork(), ...kept.read(this.key) };
      this.merge();
    } catch {
      this.work = noWork(); // something else has written under our key
      this.merge();
    }
  }

  /** Take in what another tab has done. Every change starts with this, so that none is lost. */
  catchUp() {
    if (kept.text(this.key) === this.loaded) return;
    this.load();
    showAgain();
  }

  keep() {
    if (!kept.write(this.key, this.work) && !this.warned) {
      this.warned = true;
      say("This browser is not keeping your moves. Copy your reply before you leave.");
    }
  }

  /** Keep what has changed, and show it: at a move of one of their `own` lines, or else here. */
  save(own, at) {
    this.keep();
    this.load();
    pause();
    const line = own && game.lines.find((line) => line.own?.id === own.id);
    if (line) show(line, at, GLIDE, true);
    else show(...game.findAgain(here.line.id, here.path[at] ?? here.step));
    writeLink();
  }

  // The game on show

  /** Make the game the page's own and the visitor's together; or when blind, only the tries. */
  merge() {
    const [{ lines }, { blind }] = [this.work, this];
    game.update(this.view);
    this.retried = game.marks.find(
      ({ mark, on }) => blind && mark === "losing" && on.line && positionKey(on) === blind,
    );
    if (this.retried && lines.some((own) => own.blind === blind))
      Object.assign(game, { lines: [], notes: [], marks: [], glyphs: [] });
    else {
      this.retried = undefined;
      setBlind(this, null);
    }
    for (const own of lines) {
      if (this.retried ? own.blind === blind : own.moves.some(isVisitors)) this.addLine(own);
    }
    game.arrange();
    this.addNotes();
    this.addResult();
  }

  /** The page may have their line already, or its beginning, from a reply that they sent. */
  addLine(own) {
    const line = unpackLine(own.moves, this.player, { key: own.id, label: own.label, own });
    const sent = game.lines.filter(({ key, own }) => key === line.key && !own);
    if (sent.some((other) => passes(other, line.tip))) return;
    const begun = sent.find(({ tip }) => passes(line, tip));
    if (begun) Object.assign(begun, line, { sent: begun.tip });
    else game.lines.push({ ...line, id: own.id, name: this.freeName(own.label) });
  }

  freeName(label) {
    let name = label;
    for (let number = 2; game.lineCalled(name); number++) name = `${label}-${number}`;
    return name;
  }

  /** A note whose moves are on no line, as after an undo, keeps them in view as one. */
  addNotes() {
    this.unsent = [];
    for (const own of this.work.notes.toSorted((a, b) => b.moves.length - a.moves.length)) {
      const sent = game.notes.find(({ id }) => id === own.id);
      if (sent && (sent.version > own.version || sent.text === own.text)) continue;
      // A deletion is sent only if the note may have been.
      if (!own.text && !sent && !own.replied) continue;
      const line = unpackLine(own.moves, this.player, own.line);
      this.unsent.push({ ...own, own, by: this.player, step: line.tip, line });
      game.notes = game.notes.filter((note) => note !== sent);
      if (own.text && !this.retried && !game.lines.some((other) => passes(other, line.tip)))
        game.lines.push({ ...line, id: own.id, name: this.freeName("undone"), forNote: true });
    }
    this.unsent.sort((one, other) => one.time - other.time);
    game.notes.push(...this.unsent.filter(({ text }) => text));
    game.arrange();
  }

  /** Their result joins those of the page, as it will once their reply is imported. */
  addResult() {
    const lines = ownLines();
    const known = game.results.find(({ by }) => by === this.player);
    const helped = lines.flatMap(({ plays }) =>
      [...plays].filter(([, play]) => (play.isMine ? play.help : play.solver)),
    );
    this.tally = [this.work.takebacks, new Set(helped.map(([step]) => step)).size];
    if (!lines.length) return;
    const isWon = known?.result === "won" || lines.some(({ tip }) => tip.status === "won");
    const result = isWon ? "won" : known?.resigned ? "lost" : lines.at(-1).tip.status;
    const takebacks = Math.max(this.tally[0], known?.takebacks ?? 0);
    const hints = Math.max(this.tally[1], known?.hints ?? 0);
    game.results = game.results.filter((part) => part !== known);
    game.results.push({ ...known, by: this.player, result, takebacks, hints });
  }

  // Playing

  /** A line of the visitor's with the moves up to a step: a new one, or one sent before. */
  ownLine(line, step) {
    const [{ lines }, { blind }] = [this.work, this];
    if (line.own && step === line.tip) return line.own;
    const sent = lines.find(({ id }) => id === line.key);
    const isTheirs = sent || (this.player && line.by === this.player && !line.solver);
    const goesOn = isTheirs && step === line.tip && !line.forNote && !blind;
    // If they have already carried that line on differently, this has to be a new one.
    const isFree = !game.lines.some(({ own }) => own && own === sent);
    const moves = packWay(line, step);
    if (goesOn && isFree && sent) return Object.assign(sent, { moves });
    const taken = [...this.view.lines.map(([name]) => name), ...lines.map(({ label }) => label)];
    let label = "reply";
    for (let number = 2; taken.includes(label); number++) label = `reply-${number}`;
    const names = goesOn && isFree ? { id: line.key, label: line.label } : { id: newId(), label };
    lines.push({ ...names, moves, turn: 0, blind });
    return lines.at(-1);
  }

  play(move) {
    const chosenOn = here.step;
    this.catchUp();
    const { line, step, path, at } = here;
    if (step !== chosenOn) return say("Another tab has changed this line. Nothing was played.");
    let next = game.stepAfter(step, move);
    if (this.undone.pop() !== next) this.undone = [];
    if (line.own && next === path[at + 1]) return seek(this.turnEnd(at + 1, 1));
    const own = this.ownLine(line, step);
    if (own.id !== line.key) say(`You are on your own line, ${own.label}.`);
    if (own !== line.own && line.plays.get(path[at + 1])?.isMine) this.work.takebacks += 1;
    own.turn = 1 + Math.max(this.view.turn, ...this.work.lines.map(({ turn }) => turn));
    own.moves.push(packMove(move, { isMine: true, help: this.helpWith(next) }));
    for (const safe of settings.auto ? game.boardAt(next).safeMoves() : []) {
      own.moves.push(packMove(safe, { isMine: true, auto: true }));
      next = game.stepAfter(next, safe);
    }
    if (step === this.retried?.since) noteVerdictsShown(this);
    return this.save(own, next.at);
  }

  helpWith(step) {
    const { shown } = this.work;
    if (shown.length && shown.includes(positionKey(step.parent))) return "hint";
    const isOnALine = this.view.lines.some(([, tip]) => forkOf(game.steps[tip], step) === step);
    const isInView = !this.retried || answersSeen().includes(positionKey(this.retried.since));
    return step.solver && isOnALine && isInView ? "solver" : null;
  }

  /** Past automatic moves: ahead to the last of them, or back to before the move that set them off. */
  turnEnd(at, way) {
    const isAuto = (step) => step?.parent && playOf(step, here.line).auto;
    while (isAuto(here.path[way > 0 ? at + 1 : at])) at += way;
    return way > 0 ? at : at - 1;
  }

  /** A move that the page itself has is in the game for good. */
  get canUndo() {
    const { line, step } = here;
    return Boolean(line.own && line.plays.get(step)?.isMine && step.at > (line.sent?.at ?? 0));
  }

  undo() {
    this.catchUp();
    if (!this.canUndo) return say("There is no move of yours to take back here.");
    const { line, step, path, at } = here;
    const back = this.turnEnd(at, -1);
    if (step !== line.tip) return seek(back);
    this.undone.push(path[back + 1]);
    line.own.moves.length = back;
    this.work.takebacks += 1;
    const noted = path.slice(back + 1).find(({ notes }) => notes.some(({ own }) => own));
    this.save(line.own, back);
    if (noted?.line?.forNote) say(`Your note stays with that move, as line ${noted.line.name}.`);
    return undefined;
  }

  get canRedo() {
    return this.undone.at(-1)?.parent === here.step;
  }

  redo() {
    if (this.canRedo) this.play(this.undone.at(-1));
    else say("There is nothing to redo here.");
  }

  /** It takes with it the notes that no other line shows. */
  deleteLine(id) {
    this.catchUp();
    const line = game.line(id);
    if (!line) return;
    const others = game.lines.filter((other) => other !== line);
    for (const { own, step } of this.unsent) {
      if (own.text && !others.some((other) => passes(other, step)))
        Object.assign(own, { text: "", version: own.version + 1 });
    }
    this.work.lines = this.work.lines.filter((own) => own !== line.own);
    this.save();
  }

  // Notes

  owns({ id, by, own }) {
    const isTheirs =
      (this.player && by === this.player) || this.work.notes.some((own) => own.id === id);
    return Boolean(own || isTheirs);
  }

  /** Where a note is, as that is kept. */
  placeOf(step) {
    const [line] = game.findAgain(here.line.id, step);
    return { line: lineOfNote(line), moves: packWay(line, step) };
  }

  note(text, step) {
    const place = this.placeOf(step);
    this.catchUp();
    if (step.notes.some((note) => this.owns(note) && note.text === text)) return;
    const time = Math.floor(Date.now() / 1000);
    this.work.notes.push({ id: newId(), text, time, version: 0, ...place });
    this.save();
  }

  /** A deleted note is remembered, so that the next reply withdraws it. */
  changeNote(old, text) {
    this.catchUp();
    const note = old.step.notes.find(({ id }) => id === old.id);
    if (note?.text !== old.text) return "Not saved: this note has changed in another tab.";
    const { id, time, version, step } = note;
    const changed = { id, text, time, version: version + 1, replied: !note.own || note.replied };
    this.work.notes = this.work.notes.filter((own) => own.id !== id);
    this.work.notes.push({ ...changed, ...this.placeOf(step) });
    return this.save();
  }

  // What to say

  prompt() {
    if (this.retried) return blindPrompt(this);
    const { line, step, at } = here;
    if (this.misfits && !this.hasLeftOpening)
      return [
        "Some of your work in an earlier page has no place in this one. Reply from that page.",
      ];
    if (step.status === "won" && !isSolvers(step))
      return [...helpWords(), ...(line.own ? [mainButton(openReply, "Send your reply")] : [])];
    const isNews = !at || !this.hasLeftOpening || (step.status === "lost" && !line.own);
    const offer = offerRetry((mark) => retryBlind(this, mark), isNews);
    if (offer.length || at || step.notes.length) return offer;
    if (line.tip.at) return ["Press play to watch, or move a card to try your own way."];
    return step.status === "playing" ? [HOW_TO_MOVE] : [];
  }

  moved() {
    this.hasLeftOpening = this.hasOpened;
    this.hasOpened = true;
  }
}
