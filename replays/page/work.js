// A visitor's work, as their browser keeps it for a game. Each line and note has all the moves
// from the deal, so it finds its place in any page of that game.
//
//   lines: {id, label, moves, turn, blind}      notes: {id, text, time, version, line, moves}
//
// A move is two slots' indexes, a count of cards, whether it was automatic, and any help. If it is
// not the visitor's, there follow who played it, and whether the solver did.

const newId = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(16).padStart(8, "0");
const noWork = () => ({ lines: [], notes: [], takebacks: 0, shown: [], taken: {} });
const isVisitors = (move) => move.length === 5;

function packMove({ from, to, cards }, { auto, help, by, solver, isMine }) {
  const move = [from.index, to.index, cards.length, Boolean(auto), help ?? null];
  return isMine ? move : [...move, by, Boolean(solver)];
}

/** A line's moves up to a step. */
const packWay = (line, step) =>
  pathTo(step)
    .slice(1)
    .map((each) => packMove(each, playOf(each, line)));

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

/** A line of these moves, with `facts` such as its name. The visitor is called `name`. */
function unpackLine(moves, name, facts) {
  const steps = stepsAfter(game.steps[0], moves);
  const play = (move) => {
    const [auto, help, by = name, solver = false] = move.slice(3);
    return { auto, help, by, solver, isMine: isVisitors(move) };
  };
  const plays = new Map(steps.slice(1).map((step, number) => [step, play(moves[number])]));
  return { by: name, solver: false, tip: steps.at(-1), plays, ...facts };
}

/** What a reply must say of the line that a note was written on. */
const lineOfNote = ({ key, label, by, solver, own }) =>
  own ? { key, label } : { key, label, by, solver };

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
    const line = [game.lineCalled(left), start.line].find((one) => one && passes(one, start));
    const own = moves.map(([from, to, count, auto, help]) => [
      from,
      to,
      count,
      !!auto,
      help ?? null,
    ]);
    const prefix = packWay(line ?? game.lines[0], start);
    return { line: line ?? game.lines[0], tip: steps.at(-1), moves: [...prefix, ...own] };
  }

  const tipOf = ({ moves }) => stepsAfter(game.steps[0], moves).at(-1);

  function takeLine(old) {
    const found = old.moves.length && placed(old);
    if (!found) return;
    const [{ tip, moves }, known] = [found, work.lines.find(({ id }) => id === old.id)];
    if (work.lines.some((line) => line.id === old.id && forkOf(tipOf(line), tip) === tip)) return;
    if (known && forkOf(tipOf(known), tip) === tipOf(known)) known.moves = moves;
    else work.lines.push({ id: known ? newId() : old.id, label: old.label, moves, turn: 0 });
  }

  function takeNote({ id, text, time, version, ...where }) {
    const [found, known] = [placed(where), work.notes.find((note) => note.id === id)];
    if (!found || known?.text === text || known?.version > version) return;
    if (known?.version < version) return void Object.assign(known, { text, version });
    const own = work.lines.find((line) => forkOf(tipOf(line), found.tip) === found.tip);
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
  return misfits;
}
