// The keeper of an exported page: a visitor's lines and notes, which stay in their browser.

/** Their lines, ending with the one that they last moved on. */
const ownLines = () => game.lines.filter(({ own }) => own).sort((a, b) => a.own.turn - b.own.turn);

/** The first of `label`, `label-2`, `label-3` and so on that is free. */
function freeName(label, isTaken = (name) => game.lineCalled(name)) {
  let name = label;
  for (let number = 2; isTaken(name); number++) name = `${label}-${number}`;
  return name;
}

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

  isYours({ person }) {
    return person === visitor.person;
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
    // They go on under the signature that their work has, so that nothing is sent twice over.
    this.alias = this.work.aliases.findLast(([name]) => folded(name) === folded(settings.name));
    const name = this.alias?.[1] ?? (settings.name || " #visitor");
    visitor = game.author(this.view.signatures[game.signers.get(folded(name))] ?? name);
    for (const own of lines) if (own.moves.some(isVisitors)) this.addLine(own);
    this.addNotes();
    this.addResult();
    this.parts = replyParts(this.unsent);
    const tries = lines.filter((own) => blind && own.blind === blind);
    const isTried = ({ mark, on }) => mark === "losing" && on.line && positionKey(on) === blind;
    this.retried = tries.length ? game.marks.find(isTried) : undefined;
    if (!this.retried) return setBlind(this, null);
    const notes = game.notes.filter(({ own }) => own);
    Object.assign(game, { lines: [], notes, marks: [], glyphs: [] });
    for (const own of tries) this.addLine(own);
    return game.arrange();
  }

  /** The page may have their line already, or its beginning, from a reply that they sent. */
  addLine(own) {
    const line = unpackLine(own.moves, { key: own.id, label: own.label, own });
    const sent = game.lines.filter((one) => one.key === line.key && !one.own && this.isYours(one));
    if (sent.some((other) => passes(other, line.tip))) return;
    const begun = sent.find(({ tip }) => passes(line, tip));
    if (begun) Object.assign(begun, line, { sent: begun.tip });
    else game.lines.push({ ...line, id: own.id, name: freeName(own.label) });
  }

  /** A note whose moves are on no line, as after an undo, keeps them in view as one. */
  addNotes() {
    this.unsent = [];
    const notes = this.work.notes.filter(isOurs).sort((a, b) => b.moves.length - a.moves.length);
    for (const own of notes) {
      const { key = own.id, buried = own.version ? [`${own.version - 1}`] : [] } = own;
      const sent = game.notes.filter((note) => note.key === key && !note.own);
      const isBuried = (note) => buried.includes(revisionOf(note)) || note.version <= buried[0];
      const replaced = sent.filter(isBuried);
      const hasArrived = ({ text, version }) =>
        text === own.text || (own.by && version > own.version);
      // A withdrawal is sent only if the note may have been.
      if (own.text ? sent.some(hasArrived) : !replaced.length && !own.replied) continue;
      const line = unpackLine(own.moves, own.line);
      this.unsent.push({ ...own, key, buried, own, ...visitor, step: line.tip, line });
      game.notes = game.notes.filter((note) => !replaced.includes(note));
      for (const other of sent) if (other.id === own.id) other.id += "+"; // it was edited elsewhere too
      if (own.text && !game.lines.some((other) => passes(other, line.tip)))
        game.lines.push({ ...line, id: own.id, name: freeName("undone"), forNote: true });
    }
    this.unsent.sort((one, other) => one.time - other.time);
    game.notes.push(...this.unsent.filter(({ text }) => text));
    game.arrange();
  }

  /** Their result joins those of the page, as it will once their reply is imported. */
  addResult() {
    const lines = ownLines();
    const known = game.results.find((part) => this.isYours(part));
    const onLines = game.lines.flatMap(({ plays }) => [...plays]);
    const plays = [...game.steps.map((step) => [step, step]), ...onLines];
    const earlier = new Map(plays.filter(([, play]) => this.isYours(play) && !play.solver));
    this.acts = actsOf(this.work);
    this.tally = tallyOf(this.acts.filter(isOurs), earlier);
    if (!lines.length) return;
    const isWon = known?.result === "won" || lines.some(({ tip }) => tip.status === "won");
    const result = isWon ? "won" : known?.resigned ? "lost" : lines.at(-1).tip.status;
    const sentIds = this.view.takebacks[game.results.indexOf(known)] ?? [];
    const ids = new Set([...this.tally.takebacks, ...sentIds]);
    const takebacks = Math.max(ids.size, known?.takebacks ?? 0);
    const hints = Math.max(this.tally.helped.size, known?.hints ?? 0);
    game.results = game.results.filter((part) => part !== known);
    game.results.push({ ...known, ...visitor, result, takebacks, hints });
  }

  // Playing

  /** A line of the visitor's with the moves up to a step: a new one, or one sent before. */
  ownLine(line, step) {
    const [{ lines }, { blind }] = [this.work, this];
    if (line.own && step === line.tip) return line.own;
    const sent = lines.find(({ id }) => id === line.key);
    const isTheirs = line.signature === visitor.signature && !line.solver;
    const goesOn = isTheirs && step === line.tip && !line.forNote && !blind;
    // If they have already carried that line on differently, this has to be a new one.
    const isFree = !game.lines.some(({ own }) => own && own === sent);
    const moves = packWay(line, step);
    if (goesOn && isFree && sent) return Object.assign(sent, { moves });
    const taken = [
      ...this.view.lines.map(([name]) => name),
      ...lines.filter(hasOwnMoves).map(({ label }) => label),
    ];
    const label = freeName("reply", (name) => taken.includes(name));
    const names = goesOn && isFree ? { id: line.key, label: line.label } : { id: newId(), label };
    lines.push({ ...names, moves, turn: 0, blind });
    return lines.at(-1);
  }

  play(move) {
    const chosenOn = here.step;
    this.catchUp();
    const { line, step } = here;
    if (step !== chosenOn) return say("Another tab has changed this line. Nothing was played.");
    const steps = [game.stepAfter(step, move)];
    for (const safe of settings.auto ? game.boardAt(steps[0]).safeMoves() : [])
      steps.push(game.stepAfter(steps.at(-1), safe));
    if (this.undone.pop() !== steps[0]) this.undone = [];
    const plays = steps.map((each, n) => (n ? { auto: true } : { help: this.helpWith(each) }));
    steps.forEach((each, n) => this.record(each, { help: plays[n].help }));
    if (line.own && passes(line, steps.at(-1))) {
      // An automatic move may now have been made by hand.
      if (line.plays.get(steps[0]).isMine) line.own.moves[step.at][3] = false;
      return this.save(line.own, steps.at(-1).at);
    }
    const own = this.ownLine(line, step);
    if (own.id !== line.key) say(`You are on your own line, ${own.label}.`);
    own.turn = 1 + Math.max(this.view.turn, ...this.work.lines.map(({ turn }) => turn));
    own.moves.push(...steps.map((each, n) => packMove(each, { ...plays[n], isMine: true })));
    if (step === this.retried?.since) noteVerdictsShown(this);
    return this.save(own, steps.at(-1).at);
  }

  /** Add to the journal the move to a step, or its undoing. */
  record(step, facts) {
    const fork = forkOf(this.acts.at(-1)?.step ?? game.steps[0], step);
    const way = pathTo(step, fork).map((move) => packMove(move, {}).slice(0, 3));
    this.work.did.push({ kept: fork.at, way, ...facts });
    this.acts.push({ step });
  }

  helpWith(step) {
    if (this.work.shown.includes(positionKey(step.parent))) return "hint";
    const isOnALine = () => this.view.lines.some(([, tip]) => leadsTo(step, game.steps[tip]));
    const isInView = !this.retried || answersSeen().includes(positionKey(this.retried.since));
    return step.solved && !this.tally.played.has(step) && isInView && isOnALine() ? "solver" : null;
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
    if (!this.canUndo) return void say("There is no move of yours to take back here.");
    const { line, step, path, at } = here;
    const back = this.turnEnd(at, -1);
    this.undone.push(path[back + 1]);
    this.record(step, { undo: true });
    // A win stays a win, as in the library.
    if (step === line.tip && step.status !== "won") line.own.moves.length = back;
    const noted = path.slice(back + 1).find(({ notes }) => notes.some(({ own }) => own));
    this.save(line.own, back);
    if (noted?.line?.forNote) say(`Your note stays with that move, as line ${noted.line.name}.`);
  }

  get canRedo() {
    return this.undone.at(-1)?.parent === here.step;
  }

  redo() {
    if (this.canRedo) this.play(this.undone.at(-1));
    else say("There is nothing to redo here.");
  }

  /** The notes that no other line shows go with it. Any that were sent are not withdrawn. */
  deleteLine(id) {
    this.catchUp();
    const line = game.line(id);
    if (!line) return;
    const isInView = ({ step }) =>
      game.lines.some((other) => other !== line && passes(other, step));
    const gone = this.unsent.filter((note) => note.text && !isInView(note)).map(({ own }) => own);
    this.work.notes = this.work.notes.filter((own) => !gone.includes(own));
    this.work.lines = this.work.lines.filter((own) => own !== line.own);
    this.save();
  }

  // Notes

  owns({ signature }) {
    return signature === visitor.signature;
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
    this.work.notes.push({ id: newId(), text, time: unixTime(), version: 0, ...place });
    this.save();
  }

  /** A deleted note is remembered, so that the next reply withdraws it. */
  changeNote(old, text) {
    this.catchUp();
    const note = old.step.notes.find(({ id }) => id === old.id);
    if (note?.text !== old.text) return "Not saved: this note has changed in another tab.";
    const { id, key, time, version, step, own } = note;
    const buried = [...(note.buried ?? []), revisionOf(note)];
    const changed = { id, key, text, time, version: version + 1, buried, replied: own?.replied };
    this.work.notes = this.work.notes.filter((other) => other !== own && other.id !== id);
    this.work.notes.push({ ...changed, ...this.placeOf(step) });
    return this.save();
  }

  // What to say

  prompt() {
    if (this.retried) return blindPrompt(this);
    const { line, step, at } = here;
    if (this.misfits && !this.hasLeftOpening)
      return "Some of your work in an earlier page has no place in this one. Reply from that page.";
    if (step.status === "won" && !isSolvers(step))
      return [helpWords(), line.own && mainButton(openReply, "Send your reply")];
    const isDeadEnd = playing === null && (step.isDeadEnd ??= game.boardAt(step).isDeadEnd);
    const stuck = isDeadEnd && deadEndWords();
    const isNews = !at || !this.hasLeftOpening || (step.status === "lost" && !line.own);
    const offer = offerRetry((mark) => retryBlind(this, mark), isNews);
    if (offer) return [stuck, offer];
    if (at && (stuck || step.status === "lost"))
      return [stuck, button(() => seek(0), "Start again")];
    if (at || stuck || step.notes.length) return stuck;
    if (line.tip.at) return "Press play to watch, or move a card to try your own way.";
    return step.status === "playing" && HOW_TO_MOVE;
  }

  moved() {
    this.hasLeftOpening = this.hasOpened;
    this.hasOpened = true;
  }
}
