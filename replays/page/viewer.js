// Where the viewer stands, and drawing all that depends on it.
//
// The board has two settings. Each names a `keeper`, which keeps what is played: an exported
// page's is in visitor.js, and the server has its own. A keeper has these:
//   play(move), undo(), note(text, step), changeNote(note, text), owns(note)
//   prompt()   what to say under the caption
//   moved()    called when another position is on show
//   pickedUp(moves, board)   called with where the cards in hand can go, if it cares
//   prefix     what stands before the line's name in the address

const GLIDE = 340;

const here = { line: null, path: [], at: 0, step: null };
let game, table, keeper;

const moveList = new MoveList(visit);
const chart = new Chart(seek);
const hand = new Hand({
  play: (move) => keeper.play(move),
  step: (way) => seek(here.at + way),
  pickedUp(moves, board) {
    if (hand.held) pause();
    keeper.pickedUp?.(moves, board);
  },
});

/** Put a game on the table. Then `show` a position of it. */
function lay(newGame) {
  pause();
  table?.clear();
  game = newGame;
  table = new Table(byId("table"), game.slots, game.steps[0], game.tallestPile());
  const { name, variant, deal, player, date, midGame, usualCells, houseRules } = game.view;
  const facts = [variant, deal && `deal ${deal}`, player, date].filter(Boolean);
  byId("name").textContent = name;
  byId("about").replaceChildren(...facts.flatMap((fact) => [`${DOT}\n`, quoted(fact)]).slice(1));
  // Any of these would make a win look like more than it is.
  const cells = game.board.all("cell").length;
  const warnings = [
    midGame && `The game began mid-way, with ${plural(game.steps[0].home, "card")} home.`,
    cells !== usualCells && `Played with ${plural(cells, "cell")}, not the usual ${usualCells}.`,
    houseRules && `Played under house rules: ${houseRules}.`,
  ];
  byId("warnings").textContent = warnings.filter(Boolean).join(" ");
}

/** Lines are made anew when the game changes, so this also brings everything up to date. */
function show(line, at, glide = GLIDE, inTurn = false) {
  const before = here.step;
  if (line !== here.line) enter(line);
  const last = here.path.length - 1;
  here.at = clamp(at, 0, last);
  here.step = here.path[here.at];
  // Cards in hand stay there while only notes or other lines change.
  if (here.step !== before || !hand.held) {
    table.show(here.step, glide, inTurn);
    hand.show(table, game.boardAt(here.step));
  }
  if (here.step !== before) keeper.moved();
  describe();
  chart.show(game, line, here.path, here.at);
  byId("count").textContent = `${here.at} / ${last}`;
  byId("slider").value = here.at;
  byId("slider").setAttribute("aria-valuetext", `move ${here.at} of ${last}`);
  // Not `disabled`, which would drop the keyboard's focus.
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", here.at === 0);
  for (const id of ["forward", "last"]) byId(id).setAttribute("aria-disabled", here.at === last);
  moveList.show(game, line, here.path, here.at);
  byId("now").scrollTop = 0;
}

function enter(line) {
  Object.assign(here, { line, path: pathTo(line.tip) });
  const names = game.lines.map(lineWords);
  // A menu that is open would close.
  if (names.join("") !== byId("lines").textContent.replaceAll("\n", "")) {
    byId("lines").replaceChildren(...names.flatMap((name) => [make("option", "", name), "\n"]));
  }
  byId("lines").selectedIndex = game.lines.indexOf(line);
  byId("slider").max = line.tip.at;
  byId("count").style.minWidth = `${2 * String(line.tip.at).length + 2}ch`;
  byId("result").className = line.tip.status;
  byId("result").textContent = capital(ENDINGS[line.tip.status]);
}

/** The box under the board: the last move, its notes, and what the keeper has to say. */
function describe() {
  const { step, line, path } = here;
  const hadFocus = byId("now").contains(document.activeElement);
  const start = [make("b", "", game.view.deal ? "The deal" : "The start")];
  byId("caption").replaceChildren(
    ...(step.parent ? moveSentence(step, playOf(step, line)) : start),
    ...markLabel(game.markOf(step, path), true),
    ...(step.status === "lost" ? [" ", make("b", "mark losing", "No move is left.")] : []),
    ...(step.notes.length > 1
      ? [" ", make("small", "noted", plural(step.notes.length, "note"))]
      : []),
  );
  byId("notes").replaceChildren(...step.notes.flatMap((note) => [noteBox(note), "\n"]));
  byId("prompt").replaceChildren(...keeper.prompt());
  if (hadFocus) byId("now").focus({ preventScroll: true });
}

function noteBox(note) {
  const box = make("p", "note", ...noteWords(note));
  if (keeper.owns(note)) box.prepend(button(() => editNote(note), "Edit"));
  return box;
}

// Another game may be on the table by the time that a dialog is answered.

async function writeNote() {
  pause();
  const [{ step }, itsKeeper] = [here, keeper];
  const text = await ask(`A note on ${step.at ? `move ${step.at}` : "the deal"}`, {
    text: step.draft ?? "",
    long: true,
  });
  // Esc is easily pressed, so what was typed is offered again.
  step.draft = text === null ? byId("long-answer").value : "";
  if (text) itsKeeper.note(text, step);
}

async function editNote(note) {
  pause();
  const itsKeeper = keeper;
  const text = await ask("Your note. Empty it to delete it.", { text: note.text, long: true });
  if (text !== null && text !== note.text) itsKeeper.changeNote(note, text);
}

function visit(line, at) {
  pause();
  show(line, at);
  link();
}

function seek(at) {
  visit(here.line, at);
}

/** Stay put if the other line passes through here, and otherwise go back to where they part. */
function switchTo(line) {
  visit(line, forkOf(here.step, line.tip).at);
}

/** The first mark of a losing move: on the line on show, or else on any. */
function losingMark() {
  const losing = (marks) => marks.find(({ mark }) => mark === "losing");
  return losing(game.marksAlong(here.path)) ?? losing(game.marks);
}

/** Say which move is marked as losing, where that is news, and offer to `retry(step)`. */
function offerRetry(retry, atOpening) {
  const claim = losingMark();
  const step = claim?.on;
  if (!step || !(atOpening || here.step === step)) return [];
  const where = here.path[step.at] === step ? "" : ` of ${step.line.name}`;
  const words = [...reviewSays(claim), `move ${step.at}${where} lost this game. `];
  return [...(here.step === step ? [] : words), button(() => retry(step), "Try it again, blind")];
}
