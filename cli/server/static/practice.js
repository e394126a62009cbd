// Trying mistakes again, those of one line or of all games, each in a copy that is not kept.

const IN_PRACTICE = {
  winnable: "That keeps the win. Play on. ",
  unwinnable: "That cannot be won. Undo, and Hint shows a move that wins. ",
  unknown: "The solver could not tell in time whether that keeps the win. ",
};

let round = { done: [] }; // what is being practised, and the exercises that have been set
let goalTable = null;

/** The copy starts with only the moves up to the exercise, so any later step is a try. */
const isATry = ({ place: [, at] }, step) => step.index > at;

function practise(key, line, end) {
  return nextExercise({ game: key, line: line.id, step: end.index, done: [] });
}

/** The search has a dialog, so that it can be cancelled, and nothing else is begun meanwhile. */
async function nextExercise(wanted) {
  const search = new AbortController();
  const { signal } = search;
  byId("finding").onclose = ({ target }) => target.open || search.abort();
  byId("finding").showModal();
  const found = await trying(call("practise", wanted, signal));
  if (signal.aborted || !byId("finding").open) return;
  byId("finding").close();
  if (!found) return;
  round = wanted;
  location.hash = addressOf(found.key);
}

function lossWords({ adviser, exercise }) {
  const { step } = here;
  if (step.status === "won") return "You have won it. ";
  if (step.status === "lost") return "This try is lost. Undo takes a move back. ";
  if (!isATry(exercise, step)) return "This could still be won. Find a move that keeps it so. ";
  return IN_PRACTICE[adviser.about(step).winnable?.verdict] ?? "Judging\u2026 ";
}

function wasteWords({ adviser, exercise }) {
  const { best, saved } = exercise.waste;
  const { spent, isReached } = adviser.about(here.step).shortcut ?? {};
  const yours = best + saved;
  if (spent >= yours) return `That is no shorter than your ${yours}. Undo, and try again. `;
  if (isReached) return `That is the same board, ${plural(yours - spent, "single move")} sooner. `;
  const task = `Reach the same board in ${plural(best, "single move")}, not ${yours}. `;
  const label = goalTable ? "Back to your try" : "Show that board";
  const flip = button(() => (showGoal(!goalTable), redraw()), label);
  return [spent && `${spent} so far. `, task, flip];
}

/** The board to reach lies over the table, with a mark on each card that was moved to get there. */
function showGoal(isShown) {
  goalTable?.clear();
  byId("goal").hidden = !isShown;
  const { slots, moved } = isShown && keeper.exercise.goal;
  goalTable = isShown ? new Table(byId("goal"), readSlots(slots), {}, table.tallest) : null;
  if (isShown) markCards(goalTable, moved);
}

function practicePrompt(served, advice) {
  const { id, game, place, waste } = served.exercise;
  const back = `${addressOf(game)}:${place[0]}@${place[1] + 1}`;
  return [
    advice ?? (waste ? wasteWords : lossWords)(served),
    button(() => nextExercise({ ...round, done: [...round.done, id] }), "Next"),
    button(() => (location.hash = back), "Back to the game"),
  ];
}

BUTTONS.goal = () => (showGoal(false), redraw());
BUTTONS["practise-all"] = () => nextExercise({ done: [] });
