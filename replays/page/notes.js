// Notes: reading one, going to the next, and writing while another tab may be writing too.

function noteBox(note) {
  const edit = keeper.owns(note) && button(() => writeNote(note), "Edit");
  return [make("p.note", edit, noteWords(note)), "\n"];
}

/** The line and step of the next note: along this line, and then round all the lines in turn. */
function notedStep(way) {
  const { line, path, at } = here;
  const ahead = path.filter((step) => step.notes.length && (step.at - at) * way > 0);
  if (ahead.length) return [line, ahead.at(way > 0 ? 0 : -1)];
  const [count, start] = [game.lines.length, game.lines.indexOf(line)];
  const turn = (step) => ((game.lines.indexOf(step.line) - start) * way + count - 1) % count;
  const [next] = game.notes
    .map(({ step }) => step)
    .filter((step) => step.line && step !== here.step)
    .sort((one, other) => turn(one) - turn(other) || (one.at - other.at) * way);
  return next && [next.line, next];
}

function nextNote(way) {
  const [line, step] = notedStep(way) ?? [];
  if (!step) return say("There is no other note.");
  if (line !== here.line) say(`This note is on line ${line.name}.`);
  else if ((step.at - here.at) * way < 0) say(`This is the ${way > 0 ? "first" : "last"} note.`);
  return visit(line, step.at);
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
    return ["Meanwhile it was changed elsewhere, to: ", make("q", current().text)];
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
