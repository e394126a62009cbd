// The one state: the `game`, and where in it the viewer stands. Every panel is drawn from that
// whenever it changes, and none keeps a line, a note or a name of its own.
//
// The board has two settings. Each names a `keeper`, which keeps what is played: an exported
// page's is in visitor.js, and the server has its own. A keeper has these:
//   play(move), undo(), redo()   `play` is to draw the board again, whatever comes of it
//   note(text, step), changeNote(note, text)   each may give a reason why not
//   owns(note)
//   prompt()   what to say under the caption
//   banner()   the words for a person's win, if it has more to say than its length
//   moved()    called when another position is on show
//   pickedUp(moves, board)   called with where the cards in hand can go, if it cares
//   isYours(what)   whether a move, a line, a note or a result is that of whoever plays here
//   title      the game's name
//   prefix     what stands before the line's name in the address
//   isRetrying   whether this is a try at an old mistake, which has no result

const GLIDE = 340;

const here = { line: null, path: [], at: 0, step: null };
let game, table, keeper;

// Functions that each draw a part of the page. The files that have one add it.
const PANELS = [drawQuestion];

const hand = new Hand();

/** Put a game on the table, with its `rules` in words. Then `show` a position of it. */
function lay(newGame, rules) {
  pause();
  table?.clear();
  game = newGame;
  table = new Table(byId("table"), game.slots, game.steps[0], game.tallestPile());
  introduce(rules);
}

function show(line, at, glide = GLIDE, inTurn = false) {
  const before = here.step;
  // Lines are made anew when the game changes.
  if (line !== here.line) Object.assign(here, { line, path: pathTo(line.tip) });
  here.at = clamp(at, 0, line.tip.at);
  here.step = here.path[here.at];
  // Cards in hand stay there while only notes or other lines change.
  if (here.step !== before) {
    table.show(here.step, glide, inTurn);
    hand.show(game.boardAt(here.step));
    keeper.moved();
    byId("reading").scrollTop = 0;
  }
  redraw();
}

function redraw() {
  const focused = document.activeElement;
  for (const drawPanel of PANELS) drawPanel();
  if (!focused.isConnected) keepFocus(focused.textContent);
}

/** If the focused button has gone, one with the same `label` takes over, or else the caption. */
function keepFocus(label) {
  if (document.activeElement.closest("#board, #game-list, dialog[open]")) return;
  const buttons = [...document.querySelectorAll(":is(#now, #side, #menu) button")];
  const heir = buttons.find(({ textContent }) => textContent === label);
  (heir ?? byId("reading")).focus({ preventScroll: true });
}

/** After the game has changed, stay at the same position. */
function showAgain() {
  show(...game.findAgain(here.line.id, here.step));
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
