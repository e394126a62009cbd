// What stands around the table in both settings: the result, the lines, and this position.

const moveList = new MoveList();
const chart = new Chart();

/** What never changes: which game this is, and its rules. */
function introduce({ gist, all, house }) {
  const { variant, deal, player, date, midGame, usualCells } = game.view;
  const facts = [variant, deal && `deal ${deal}`, player, date].filter(Boolean);
  fill("about", facts.flatMap((fact) => [`${DOT}\n`, quoted(fact)]).slice(1));
  byId("gist").textContent = gist;
  // Any of these would make a win look like more than it is.
  const cells = game.board.all("cell").length;
  const warnings = [
    midGame && `The game began mid-way, with ${plural(game.steps[0].home, "card")} home.`,
    cells !== usualCells && `Played with ${plural(cells, "cell")}, not the usual ${usualCells}.`,
    house.length && `House rules: ${house.join(" ")}`,
  ];
  byId("warnings").textContent = warnings.filter(Boolean).join(" ");
  const item = (rule) => make("li", rule, "\n");
  byId("rules-title").textContent = variant;
  fill("all-rules", all.map(item));
  const title = make("h3", "House rules in this game");
  fill("house-rules-played", house.length && [title, make("ul", house.map(item))]);
}

/** The game's result goes by how people did, whatever line is on show. */
function resultWords() {
  const { results } = game;
  const winners = results.filter(({ result }) => result === "won").map(({ by }) => by);
  if (keeper.isRetrying) return ["", "Practice"];
  if (!results.length) return game.steps[0].status === "lost" ? ["lost", "Lost"] : ["", "Unplayed"];
  if (winners.length === results.length && results.length === 1) return ["won", "Won"];
  if (winners.length) return ["won", `Won by ${winners.map((by) => by ?? "anonymous").join(", ")}`];
  const yours = results.find((part) => keeper.isYours(part));
  // The library counts it as lost until another move is played.
  if (yours?.result === "lost" && !yours.resigned && keeper.isUndoing) return ["", "Trying again"];
  if (results.every(({ result }) => result === "lost"))
    return ["lost", results.every(({ resigned }) => resigned) ? "Resigned" : "Lost"];
  if (yours?.result === "lost") return ["lost", yours.resigned ? "You resigned" : "You lost"];
  return ["", "Unfinished"];
}

function drawHeader() {
  const [className, textContent] = resultWords();
  Object.assign(byId("result"), { className, textContent, title: textContent });
  byId("name").textContent = keeper.title;
  byId("board").classList.toggle("retrying", keeper.isRetrying);
  document.title = `${keeper.title}${DOT}cardlog`;
}

/** Fill a menu with the game's lines. */
function listLines(menu, chosen) {
  const names = game.lines.map(lineWords);
  // A menu that is open would close.
  if (names.join("") !== menu.textContent.replaceAll("\n", ""))
    menu.replaceChildren(...names.flatMap((name) => [make("option", name), "\n"]));
  if (menu.selectedIndex !== game.lines.indexOf(chosen))
    menu.selectedIndex = game.lines.indexOf(chosen);
}

function drawLine() {
  const { line, at } = here;
  const last = line.tip.at;
  listLines(byId("lines"), line);
  fill("menu-line", "Line ", quoted(line.name));
  byId("count").textContent = `${at} / ${last}`;
  byId("count").style.minWidth = `${2 * String(last).length + 2}ch`;
  Object.assign(byId("slider"), { max: last, value: at });
  byId("slider").setAttribute("aria-valuetext", `move ${at} of ${last}`);
  allow({ first: at > 0, back: at > 0, forward: at < last, last: at < last });
  chart.show(here);
  moveList.show(here);
}

/** The last move, its notes, where else the game goes, and what the keeper has to say. */
function drawPosition() {
  const { step, line, path } = here;
  const forks = game.forksAt(step, path).map(forkButton);
  fill(
    "caption",
    step.parent ? moveSentence(step, playOf(step, line)) : startLabel(),
    markLabel(game.markOf(step, path), true),
    step.status === "lost" && [" ", make("b.mark.losing", "No move is left.")],
    step.notes.length > 1 && [" ", noteCount(step.notes.length)],
  );
  fill("notes", step.notes.map(noteBox));
  fill("ways", forks.length && [step === line.tip ? "It goes on in " : "Also from here: ", forks]);
  fill("prompt", keeper.prompt());
  const winner = step.status === "won" && (isSolvers(step) ? "The solver wins" : "Won");
  table.celebrate(winner && (keeper.banner?.() ?? `${winner} in ${plural(step.at, "move")}`));
  drawReadOn();
}

/** A sign that there is more to read than fits. */
function drawReadOn() {
  const { scrollHeight, scrollTop, clientHeight } = byId("reading");
  byId("read-on").hidden = scrollHeight - scrollTop - clientHeight < 6;
}

const isSolvers = (step) => Boolean(step.parent && playOf(step, here.line).solver);

/** At the end of a person's win: the help that they took, and whose moves they built on. */
function helpWords() {
  const plays = here.path.slice(1).map((step) => playOf(step, here.line));
  const { person, by } = plays.at(-1) ?? {};
  const isYours = keeper.isYours({ person });
  const isWinners = (one) => (isYours ? keeper.isYours(one) : one.person === person);
  const { hints = 0, takebacks = 0 } = game.results.find(isWinners) ?? {};
  const borrowed = plays.filter((play) => play.solver || !isWinners(play));
  const others = unique(borrowed.map((play) => authorOf(play) ?? "someone else")).join(" and ");
  return [
    !isYours && [by === null ? "The winner" : quoted(by), " had "],
    hints ? `${plural(hints, "move")} with help` : `${isYours ? "No" : "no"} help`,
    ` and ${takebacks ? plural(takebacks, "take-back") : "no take-backs"} in this game. `,
    borrowed.length && [`${borrowed.length} of these moves are by `, quoted(others), ". "],
  ];
}

/** The mark of a losing move on the line on show; or on any, while nobody has won. */
function losingMark() {
  const losing = (marks) => marks.find(({ mark, on }) => mark === "losing" && on.line);
  const isWon = game.results.some(({ result }) => result === "won");
  return losing(game.marksAlong(here.path)) ?? (isWon ? undefined : losing(game.marks));
}

/** Say which move is marked as losing, where that is news, and offer to `retry(mark)`. */
function offerRetry(retry, isNews) {
  const claim = losingMark();
  const step = claim?.on;
  if (!step || !(isNews || here.step === step)) return null;
  const where = here.path[step.at] === step ? "" : ` of ${step.line.name}`;
  const offer = (what) => button(() => retry(claim), `Try ${what} again, blind`);
  if (here.step === step) return offer("it");
  // On a phone, the sentence would leave no room for a note.
  if (here.step.notes.length) return offer(`move ${step.at}${where}`);
  return [reviewSays(claim, `move ${step.at}${where} threw the win away. `), offer("it")];
}

PANELS.push(drawHeader, drawLine, drawPosition);
