// A served game's buttons: those beside the board, and those under More.

const glyphButtons = Object.entries(GLYPHS).map(([glyph, title]) => {
  const give = () => {
    if (!keeper.isKept || !here.at) return;
    byId("menu").close();
    keeper.act("glyph", { text: glyph === ownGlyph() ? "" : glyph });
  };
  return button(give, { title }, glyph);
});
byId("glyphs").append(...glyphButtons);

const ownGlyph = () => here.step.glyphs.findLast((glyph) => keeper.isYours(glyph))?.glyph;

function drawMenu() {
  const { line, step, at } = here;
  const { stored, isKept, exercise } = keeper;
  const own = game.results.find((part) => keeper.isYours(part));
  allow({
    undo: stored && at > 0,
    redo: stored && step !== line.tip,
    jot: isKept,
    hint: step.status === "playing",
    review: !exercise,
    branch: isKept,
    practise: !exercise && line.tip.at > 0,
    "open-compare": game.lines.length > 1,
    rename: keeper.owns(line),
    promote: isKept && line.name !== "main",
    "delete-line": isKept && game.lines.length > 1,
    "rename-game": isKept,
    "hide-game": isKept,
    resign: isKept && own?.result !== "won" && !own?.resigned,
  });
  byId("menu-move").textContent = capital(momentWords(step));
  byId("hide-game").textContent = keeper.hidden ? "Show in list" : "Hide game";
  for (const each of glyphButtons) {
    each.setAttribute("aria-disabled", !isKept || !at);
    each.setAttribute("aria-pressed", each.textContent === ownGlyph());
  }
  const offer = (change, fields, ...label) =>
    button(() => (byId("menu").close(), keeper.act(change, fields)), label);
  const offers = keeper.deleted.flatMap(({ id, label, length, comments }) => [
    offer("restore-line", { text: id }, "Restore ", quoted(label), ` (${plural(length, "move")})`),
    ...comments.map(({ id: note, text: was }) =>
      offer("note", { note, was }, "Withdraw your note ", make("q", was)),
    ),
  ]);
  fill("deleted", isKept && offers);
}

// Each dialog is about the line or the position that it was opened on, wherever the game goes.

function startLine() {
  const [served, { line, step }] = [keeper, here];
  ask(`A name for the new line from ${momentWords(step)}`, {
    text: "",
    yes: "Start it",
    draft: `${game.view.id} new line`,
    store: (text) => served.change("branch", { text }, served.looking(line, step)),
  });
}

/** Ask `question(name)` about the line on show, and then send the change. */
function askOfLine(change, question, options) {
  const [served, itsGame, { line }] = [keeper, game, here];
  ask(() => question((itsGame.line(line.id) ?? line).name), {
    store: (text) => served.change(change, { text }, served.looking(line)),
    ...options,
  });
}

function renameLine() {
  const options = { text: here.line.name, yes: "Rename", draft: `${game.view.id} ${here.line.id}` };
  askOfLine("rename-line", (name) => `A new name for line ${name}`, options);
}

function deleteLine() {
  const isEverywhere = keeper.owns(here.line) || here.line.solver;
  const where = isEverywhere
    ? "Friends who get this game will not see it, though the file has its moves."
    : "Its author keeps it.";
  const aside = [`${where} \u201cMore\u201d can restore it with its notes, and no result changes.`];
  askOfLine("delete-line", (name) => `Delete line ${name}?`, { yes: "Delete", aside });
}

function resign() {
  const served = keeper;
  ask("Give this game up?", { yes: "Resign", store: () => served.change("resign") });
}

Object.assign(KEYS, {
  i: () => keeper.adviser.hint(),
  v: () => keeper.adviser.toggleVerdicts(),
  enter: () => keeper.adviser.playSuggestion(),
  escape: () => keeper.adviser.stop(),
});

Object.assign(BUTTONS, {
  hint: KEYS.i,
  verdicts() {
    byId("menu").close();
    KEYS.v();
  },
  review: () => keeper.review.start(),
  practise: () => practise(keeper.key, here.line, here.line.tip),
  branch: startLine,
  rename: renameLine,
  promote: () => keeper.act("promote-line"),
  "delete-line": deleteLine,
  "rename-game": () => renameGame(keeper.key, keeper.name),
  "hide-game": () => hideGame(keeper.key, !keeper.hidden),
  resign,
  "next-game": nextGame,
  "to-list": () => (writeLink(), showList()),
});

PANELS.push(drawMenu);
