// A visitor's work, as their browser keeps it for a game. Each line and note has all the moves
// from the deal, so it finds its place in any page of that game.
//
//   lines: {id, label, moves, turn, blind}
//   notes: {id, key, text, time, version, buried, line, moves, by}; it replaces the revisions `buried`
//   aliases: [new name, old name, time] for each "That was me"
//   did: {kept, way, undo, help, by} for each move and undo, though its line be long gone.
//        It is at the step that `way` reaches from the first `kept` moves of the one before.
//
// A move is two slots' indexes, a count of cards, whether it was automatic, and any help. If it is
// another player's, there follow who played it, and whether the solver did.
//
// Two people may share a browser, so a reply signs what it carries: a move gains the sender's name,
// and the rest get a `by`. What is unsigned belongs to whoever replies next.

const newId = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(16).padStart(8, "0");
const unixTime = () => Math.floor(Date.now() / 1000);
const noWork = () => ({
  id: newId(),
  lines: [],
  notes: [],
  did: [],
  takebacks: 0,
  shown: [],
  taken: {},
  aliases: [],
});
let visitor = null; // the author that they sign as
const isOurs = ({ by }) => by === undefined || folded(by) === folded(visitor.signature);
const isLocal = (move) => move.length < 7;
const hasOwnMoves = ({ moves }) => moves.some(isLocal);
const isVisitors = (move) => isLocal(move) && isOurs({ by: move[5] });

function packMove({ from, to, cards }, { auto, help, signature, solver, isMine, isSigned }) {
  const move = [from.index, to.index, cards.length, Boolean(auto), help ?? null];
  if (isSigned) return [...move, signature];
  return isMine ? move : [...move, signature, Boolean(solver)];
}

/** A line's moves up to a step. */
const packWay = (line, step) => movesTo(step).map((each) => packMove(each, playOf(each, line)));

/** The steps that moves lead through, as far as they are legal. */
function stepsAfter(start, moves) {
  const steps = [start];
  for (const [from, to, count] of moves) {
    const last = steps.at(-1);
    const wish = [game.slots[from], game.slots[to], count];
    const move = childAfter(last, ...wish) ?? game.boardAt(last).judge(...wish);
    if (move.why) break;
    steps.push(game.stepAfter(last, move));
  }
  return steps;
}

/** A line of these moves, with `facts` such as its name, and who it is `by` if not the visitor. */
function unpackLine(moves, { by = visitor.signature, ...facts }) {
  const steps = stepsAfter(game.steps[0], moves);
  const play = (move) => {
    const [[auto, help, signature, solver = false], isMine] = [move.slice(3), isVisitors(move)];
    const author = isMine ? visitor : game.author(signature);
    return { auto, help, ...author, solver, isMine, isSigned: move.length === 6 };
  };
  const plays = new Map(steps.slice(1).map((step, number) => [step, play(moves[number])]));
  return { ...game.author(by), solver: false, tip: steps.at(-1), plays, ...facts };
}

function sign({ lines, notes, did }) {
  for (const one of [...notes, ...did]) one.by ??= visitor.signature;
  for (const move of [...lines, ...notes].flatMap(({ moves }) => moves))
    if (isLocal(move)) move[5] ??= visitor.signature;
}

/** The journal, with the step of each act. */
function actsOf({ id, did }) {
  let step = game.steps[0];
  return did.map((act, number) => {
    while (step.at > act.kept) step = step.parent;
    step = stepsAfter(step, act.way).at(-1);
    return { ...act, step, id: id + number };
  });
}

/**
 * The ids of the take-backs among some acts, and the steps that had help, by the library's rule in
 * tallies.py. `earlier` are the plays that the game has from the same person, by step.
 */
function tallyOf(acts, earlier) {
  const inJournal = new Set(acts.filter(({ undo }) => !undo).map(({ step }) => step));
  const played = new Set([...earlier.keys()].filter((step) => !inJournal.has(step)));
  const helped = new Set([...played].filter((step) => earlier.get(step).help));
  const takebacks = [];
  let undone, redone; // where they stood before an undo, and how far they have come back since
  for (const { step, undo, help, id } of acts) {
    const isOnTheWay = undone && leadsTo(step, undone);
    if (undo) {
      takebacks.push(`u${id}`);
      [undone, redone] = [isOnTheWay ? undone : step, game.steps[0]];
      continue;
    }
    let choice = step; // to play on from the solver's moves is to take them
    while (choice.parent.solved && !helped.has(choice.parent) && !played.has(choice.parent))
      helped.add((choice = choice.parent));
    const replaces = !played.has(choice) && choice.parent.children.some((one) => played.has(one));
    const endsUndo = undone && leadsTo(choice.parent, undone) && leadsTo(redone, choice.parent);
    if (replaces && !endsUndo) takebacks.push(id);
    played.add(step);
    if (help) helped.add(step);
    [undone, redone] = isOnTheWay && step !== undone ? [undone, step] : [];
  }
  return { takebacks, played, helped };
}

/** What a reply must say of the line that a note was written on. */
const lineOfNote = ({ key, label, signature, solver, own }) =>
  own ? { key, label } : { key, label, by: signature, solver };

/**
 * Add what the pages of release 2 kept. That was under a key for each page, and began from a step
 * of that page, its `base`. A later page of the whole game numbers those steps alike. The old keys
 * stay, for the old pages. Gives how many lines and notes have no place here.
 */
function takeInOldWork(work, view, isWhole) {
  let misfits = 0;

  /** A line of this page with the old moves added, if they fit. */
  function placed({ base, moves, left }) {
    const start = isWhole && base < view.steps.length && game.steps[base];
    const steps = start ? stepsAfter(start, moves) : [];
    if (steps.length <= moves.length) return void (misfits += 1);
    const through = [game.lineCalled(left), start.line].find((one) => one && passes(one, start));
    const line = through ?? game.lines[0];
    const repack = ([from, to, count, auto, help]) => [from, to, count, !!auto, help ?? null];
    return { line, tip: steps.at(-1), moves: [...packWay(line, start), ...moves.map(repack)] };
  }

  const tipOf = ({ moves }) => stepsAfter(game.steps[0], moves).at(-1);

  function takeLine(old) {
    const found = old.moves.length && placed(old);
    if (!found) return;
    const [{ tip, moves }, known] = [found, work.lines.find(({ id }) => id === old.id)];
    if (work.lines.some((line) => line.id === old.id && leadsTo(tip, tipOf(line)))) return;
    if (known && leadsTo(tipOf(known), tip)) known.moves = moves;
    else work.lines.push({ id: known ? newId() : old.id, label: old.label, moves, turn: 0 });
  }

  function takeNote({ id, text, time, version, ...where }) {
    const [found, known] = [placed(where), work.notes.find((note) => note.id === id)];
    if (!found || known?.text === text || known?.version > version) return;
    if (known?.version < version) return void Object.assign(known, { text, version });
    const own = work.lines.find((line) => leadsTo(found.tip, tipOf(line)));
    const mine = { key: own?.id ?? newId(), label: own?.label ?? "reply" };
    const line = where.moves.length ? mine : lineOfNote(found.line);
    const moves = own && where.moves.length ? own.moves.slice(0, found.tip.at) : found.moves;
    work.notes.push({ id: known ? newId() : id, text, time, version, line, moves });
  }

  for (const key of kept.keys().filter((key) => key.startsWith(`cardlog ${view.id} `))) {
    const [old, check, before] = [kept.read(key), crc32(kept.text(key)), misfits];
    if (work.taken[key] === check || !Array.isArray(old?.lines)) continue;
    old.lines.forEach(takeLine);
    old.notes.forEach(takeNote);
    work.takebacks = Math.max(work.takebacks, old.takebacks);
    if (misfits === before) work.taken[key] = check;
  }
  // Pages before release 4 kept only a count.
  while (work.did.length < work.takebacks) work.did.push({ kept: 0, way: [], undo: true });
  return misfits;
}
