// Notes: reading one, going to the next, and writing while another tab may be writing too.

function noteBox(note) {
  const box = make("p", "note", ...noteWords(note));
  if (keeper.owns(note)) box.prepend(button(() => writeNote(note), "Edit"));
  return box;
}

/** The next step with a note: along this line, and after its last, on the lines that follow. */
function notedStep(way) {
  const { line, path, at } = here;
  const ahead = path.filter((step) => step.notes.length && (step.at - at) * way > 0);
  if (ahead.length || way < 0) return ahead.at(way > 0 ? 0 : -1);
  const number = (step) => game.lines.indexOf(step.line);
  return game.notes
    .map(({ step }) => step)
    .filter((step) => path[step.at] !== step && number(step) > game.lines.indexOf(line))
    .sort((one, other) => number(one) - number(other) || one.at - other.at)[0];
}

function nextNote(way) {
  const step = notedStep(way);
  if (!step) return say(`There is no ${way > 0 ? "later" : "earlier"} note.`);
  if (here.path[step.at] === step) return seek(step.at);
  say(`This note is on line ${step.line.name}.`);
  return visit(step.line, step.at);
}

function drawNoteButtons() {
  byId("note-buttons").hidden = !game.notes.some(({ step }) => step.line);
  if (!byId("note-buttons").hidden) allow({ "note-back": notedStep(-1), "note-on": notedStep(1) });
}

/**
 * Write a note here, or edit an `old` one. If that has changed elsewhere meanwhile, the text is
 * saved as another note, so that neither is lost.
 */
function writeNote(old) {
  pause();
  const [itsGame, itsKeeper, begun] = [game, keeper, here.step];
  const current = () =>
    old && itsGame.notes.find((note) => note.id === old.id && note.step === begun);
  const isEdit = () => old && current()?.text === asked.began;
  // A note on a deleted line would be out of sight.
  const step = () => (begun.line ? begun : here.step);
  const place = () => `${itsGame.view.id} ${positionKey(step())} `;
  // A new note takes up the draft of an edit whose note has been deleted since.
  const isGone = (id) => !begun.notes.some((note) => note.id === id);
  const id = old?.id ?? draftsUnder(place()).find(isGone) ?? "";

  function aside() {
    if (!begun.line) return [`${capital(momentWords(begun))}, where you began it, is gone.`];
    if (!old || isEdit()) return old ? ["Empty it to delete it."] : [];
    if (!current()) return ["Meanwhile this note was deleted elsewhere."];
    return ["Meanwhile it was changed elsewhere, to: ", make("q", "", current().text)];
  }

  function store(text) {
    if (isEdit() && begun.line)
      return text === asked.began ? null : itsKeeper.changeNote(current(), text);
    return text ? itsKeeper.note(text, step()) : null;
  }

  ask(() => `${isEdit() ? "Your" : "A"} note on ${momentWords(step())}`, {
    text: old?.text ?? "",
    long: true,
    yes: () => (current() && !isEdit() ? "Keep both" : "Save"),
    draft: () => place() + id,
    aside,
    store,
  });
}

PANELS.push(drawNoteButtons);
