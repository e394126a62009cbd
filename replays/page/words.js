// Moves, people and marks in words.

// A mark is a review's finding, so its sign is none of the glyphs that give an opinion.
const MARKS = {
  losing: ["x", "this move threw the win away."],
  wasted: ["~", "there is a shorter way."],
};
const GLYPHS = {
  "!!": "Brilliant",
  "!": "Good",
  "!?": "Interesting",
  "?!": "Doubtful",
  "?": "A mistake",
  "??": "A blunder",
};
const HOW_TO_MOVE = "Send every card home to win. Drag a card, or tap it and then its place.";
const DOT = " \u00b7 ";

/** A move in short: its cards, and where they go. */
function moveLabel({ cards, to }, source) {
  const more = cards.length > 1 && make("small", `+${cards.length - 1}`);
  const target = make("span.to", make("span.unseen", " to "), placeName(to));
  return [cardChip(cards[0]), more, source, target];
}

/** A move on offer also says where it starts, since a card may have a twin. */
const choiceLabel = (move) => moveLabel(move, ` ${placeName(move.from)}`);
const startLabel = () => make("b", game.view.deal ? "The deal" : "The start");
const noteCount = (count) => make("small.noted", plural(count, "note"));
const deadEndWords = () => make("b.mark.losing", "Dead end: no card can go home again. ");

/** A note, after its author's name. */
const noteWords = ({ text, by }) => [by !== null && make("b", quoted(by), ": "), text];

/** Whose a move or a line is. */
const authorOf = ({ by, solver }) => (solver ? "the solver" : by);

/** Who played a move, and with what help. */
function credit(play) {
  const isAlone = game.results.length === 1 && !play.solver && keeper.isYours(play);
  const name = authorOf(play) !== null && !isAlone && [" by ", quoted(authorOf(play))];
  return [name, play.help && !play.solver && ` (${play.help})`];
}

/** Anyone can write a mark into a log, so it is its author's word until it is proved here. */
function reviewSays({ by, proved }, finding) {
  if (proved) return capital(finding);
  return ["A review", by !== null && [" by ", quoted(by)], ` says ${finding}`];
}

/** What people think of a move: the signs alone, or with whose they are. */
function glyphLabels({ glyphs }, inWords) {
  return glyphs.map(({ by, glyph }) => {
    const whose = inWords && by !== null && make("small", " ", quoted(by));
    const title = `${GLYPHS[glyph]}${by === null ? "" : `, says ${by}`}`;
    return make("span.glyph", { title }, glyph, whose);
  });
}

const momentWords = ({ at }) => (at ? `move ${at}` : "the deal");

/** A review's mark as a sign, or else in words. */
function markLabel(claim, inWords) {
  if (!claim) return null;
  const [sign, finding] = MARKS[claim.mark];
  const words = make("span", reviewSays(claim, finding));
  return make(`b.mark.${claim.mark}`, { title: words.textContent }, inWords ? [" ", words] : sign);
}

/** A move in full, for the caption. */
function moveSentence(step, play) {
  const cards = step.cards.length > 3 ? [step.cards[0], step.cards.at(-1)] : step.cards;
  const chips = cards.map(cardChip);
  if (cards !== step.cards) chips.splice(1, 0, " down to ");
  const from = `from ${placeName(step.from)}`;
  const way = step.to.kind === "home" ? `home ${from}` : `${from} to ${placeName(step.to)}`;
  return [
    make("code", step.notation),
    make("b", `${step.at}. `),
    chips,
    ` ${way}${play.auto ? ", automatically" : ""}`,
    credit(play),
    glyphLabels(step, true),
    make("span.unseen", step.status === "won" ? " The game is won." : ""),
  ];
}

/** A line as a menu lists it. */
function lineWords(line) {
  const isGivenUp = ({ person, result, resigned }) =>
    person === line.person && resigned && result === "lost";
  const playing = !line.solver && game.results.some(isGivenUp) ? "resigned" : "unfinished";
  const ending = `${plural(line.tip.at, "move")}, ${{ playing }[line.tip.status] ?? line.tip.status}`;
  const parts = [line.name, authorOf(line) && `by ${authorOf(line)}`, ending];
  return [...parts, line.notes && plural(line.notes, "note")].filter(Boolean).join(DOT);
}

/** A way to another line where it leaves: its name, its first move, and how many notes lie there. */
function forkButton(step) {
  const { line, at, notesAhead } = step;
  const move = game.isAnswer(step) ? make("span.to", "see the answer") : moveLabel(step);
  const label = [quoted(line.name), make("span.number", ` ${at} `), move];
  return button(() => visit(line, at), label, notesAhead && noteCount(notesAhead));
}

/** The stretches of a line by one author each. Each author has a colour of five. */
function turnsAlong(path, line) {
  const [turns, authors] = [[], []];
  for (const step of path.slice(1)) {
    const author = authorOf(playOf(step, line));
    if (!authors.includes(author)) authors.push(author);
    const colour = `by-${authors.indexOf(author) % 5}`;
    if (turns.at(-1)?.author === author) turns.at(-1).last = step;
    else turns.push({ author, first: step, last: step, colour });
  }
  return authors.some((author) => author !== null) ? turns : [];
}

const authorLabel = ({ author, colour }) =>
  make("span", make(`i.key.${colour}`), quoted(author ?? "anonymous"));
