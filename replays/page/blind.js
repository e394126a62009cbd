// Trying a losing move again in an exported page, with all that came after it out of sight.

function retryBlind(visitor, losing) {
  visitor.own.blind = losing.index;
  const own = visitor.startLine(losing.line, losing.parent);
  visitor.save(own.name, losing.parent.at);
}

function endBlind(visitor) {
  const { own } = visitor;
  const losing = game.steps[own.blind];
  Object.assign(own, { blind: null, lines: own.lines.filter(({ moves }) => moves.length) });
  visitor.merge();
  visitor.save(losing.line.name, losing.at);
}

/** The page has no solver: it knows only the move marked as losing, and those that begin a win. */
function blindVerdict(visitor) {
  const losing = game.steps[visitor.own.blind];
  if (forkOf(here.step, losing.parent) === here.step)
    return "The review says this could still be won. Find a move that keeps it so.";
  const tried = here.path[losing.at];
  if (tried?.parent !== losing.parent) return "That leaves the game earlier. Play on, and see.";
  // One empty cell or pile is as good as another.
  const before = game.boardAt(losing.parent);
  const aim = (step) => (before.at(step.to).length ? step.to : step.to.kind);
  const isTried = (step) =>
    step.from === tried.from && step.cards[0] === tried.cards[0] && aim(step) === aim(tried);
  if (isTried(losing))
    return `Your move ${losing.at} is the one that the review says lost. Undo, and try another.`;
  const beginsWin = (tip) =>
    tip.status === "won" &&
    forkOf(tip, losing) === losing.parent &&
    isTried(pathTo(tip)[losing.at]);
  return visitor.view.lines.some(([, tip]) => beginsWin(game.steps[tip]))
    ? `Your move ${losing.at} keeps the win. Play on.`
    : "That is a new try. Play on, and see if it wins.";
}

function blindPrompt(visitor) {
  return [`${blindVerdict(visitor)} `, button(() => endBlind(visitor), "Show the game")];
}
