// Trying a losing move again in an exported page, with all that came after it out of sight.
// The page has no solver. The move's mark says what its review found of each choice there.

/** A reload must not give the game away, and another tab goes on showing it. */
const blindKey = () => `cardlog blind ${game.view.id}`;

function setBlind(keeper, blind) {
  keeper.blind = blind;
  keptInTab.write(blindKey(), blind);
}

function retryBlind(keeper, { on, since }) {
  keeper.catchUp();
  setBlind(keeper, positionKey(on));
  keeper.save(keeper.ownLine(on.line, since), since.at);
}

/** Back to the game, at the losing move. Tries are lines like any other. */
function endBlind(keeper) {
  keeper.catchUp();
  const { work, retried } = keeper;
  if (!retried) return;
  setBlind(keeper, null);
  work.lines = work.lines.filter(hasOwnMoves);
  keeper.save();
  visit(retried.on.line, retried.on.at);
}

/** The positions where they have looked at the solver's answer, so that no retry is truly blind. */
const answersSeen = () => kept.read(`cardlog seen ${game.view.id}`) ?? [];

function noteAnswersSeen() {
  const answer = here.line.solver && here.path.find((step) => game.isAnswer(step));
  if (answer && !answersSeen().includes(positionKey(answer.parent)))
    kept.write(`cardlog seen ${game.view.id}`, [...answersSeen(), positionKey(answer.parent)]);
}

/** From now on, a move from there is made with help. */
function noteVerdictsShown({ work, retried }) {
  work.shown = unique([...work.shown, positionKey(retried.since)]);
}

/** The choices that are known to keep the win, and those known to lose it. */
function blindChoices({ view, retried }) {
  const { on, since, winning, losing } = retried;
  const board = game.boardAt(since);
  const isIt = (move) => (place) =>
    place.join() === [placeLetter(move.from), placeLetter(move.to), move.cards[0]].join();
  const among = (places) => [...board.legalMoves()].filter((move) => places.some(isIt(move)));
  // A mark of release 2 has no verdicts, but the game may have a win from there.
  const wins = view.lines
    .map(([, tip]) => game.steps[tip])
    .filter((tip) => tip.status === "won" && forkOf(tip, on) === since)
    .map((tip) => pathTo(tip)[on.at]);
  // One empty cell or pile is as good as another.
  const aim = ({ from, to, cards }) =>
    [from.index, cards[0], board.at(to).length ? to.index : to.kind].join();
  const once = (moves) => new Map(moves.map((move) => [aim(move), move]));
  return { aim, wins: once([...wins, ...among(winning)]), loses: once([on, ...among(losing)]) };
}

function blindVerdict(keeper) {
  const { step, path } = here;
  const { on, since } = keeper.retried;
  const { aim, wins, loses } = blindChoices(keeper);
  const tried = path[on.at];
  if (step.status === "won") return "You have won it. ";
  if (leadsTo(step, since))
    return "The review says this could still be won. Find a move that keeps it so. ";
  if (tried?.parent === since && loses.has(aim(tried)))
    return `The review says your move ${on.at} loses. Undo, and try another; that counts as a hint. `;
  const isRight = tried?.parent === since && wins.has(aim(tried));
  if (step.status === "lost" || game.boardAt(step).isDeadEnd)
    return `${isRight ? `Your move ${on.at} kept the win, but a later one lost it` : "This try is lost"}. Undo takes a move back. `;
  if (tried?.parent !== since) return "That leaves the game earlier. Play on, and see. ";
  if (!isRight) return `The review has no verdict on your move ${on.at}. Play on, and see. `;
  return step.at <= keeper.turnEnd(on.at, 1)
    ? `Your move ${on.at} keeps the win. Play on. `
    : `Your move ${on.at} kept the win. This page cannot judge the moves since. `;
}

function blindPrompt(keeper) {
  const { since } = keeper.retried;
  const leave = button(() => endBlind(keeper), "Show the game");
  if (here.step !== since) return [blindVerdict(keeper), leave];
  const wins = [...blindChoices(keeper).wins.values()];
  if (keeper.answerAt === since) {
    const real = wins.filter(({ from, to }) => from.kind !== "cell" || to.kind !== "cell");
    const offer = (move) => button(() => hand.attempt(move), choiceLabel(move));
    const offers = (real.length ? real : wins).map(offer);
    // A phone has room for three.
    const first = 3 * (keeper.answerPage % Math.ceil(offers.length / 3));
    const others = offers.length > 3 ? button(() => (keeper.answerPage++, redraw()), "Others") : "";
    return ["The win is kept by ", ...offers.slice(first, first + 3), others, " ", leave];
  }
  function showAnswer() {
    keeper.catchUp();
    if (!keeper.retried) return;
    Object.assign(keeper, { answerAt: since, answerPage: 0 });
    noteVerdictsShown(keeper);
    keeper.save();
  }
  return [blindVerdict(keeper), wins.length && [button(showAnswer, "Show the answer"), " "], leave];
}
