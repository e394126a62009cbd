// Starting the served page: the address says what is on show, and that is kept up to date.

const FOLLOW_EVERY = 400; // milliseconds

let opening = 0; // counts the addresses opened, so that a slow answer cannot undo a later one

function showOnly(id) {
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== id;
  document.body.className = "";
  scrollTo(0, 0);
}

function leavePlace() {
  LibraryPlace.shown?.leave();
  LibraryPlace.shown = null;
}

async function openPlace(place, hash) {
  leaveGame();
  leavePlace();
  LibraryPlace.shown = place;
  document.title = place === statistics ? "Statistics \u00b7 cardlog" : "cardlog";
  showOnly("game-list");
  await place.open(hash);
  if (LibraryPlace.shown === gameList) importer.resume();
}

async function openAddress(hash, number) {
  if (LIST_ADDRESS.test(hash)) return openPlace(gameList, hash);
  if (STATS_ADDRESS.test(hash)) return openPlace(statistics, hash);
  const parts = readLink(hash);
  const name = parts && (parts.name || keeper?.key);
  if (!name) throw new Trouble("The link names no game.");
  // With no position named, a game opens at a friend's unread answer, if it has one.
  const answer = parts.line || parts.at ? {} : await call("arrive", { game: name });
  const update = await call("follow", { game: name });
  if (number !== opening) return undefined;
  leaveGame();
  leavePlace();
  showOnly("board");
  return openGame(update, answer.line ? { name, line: answer.line, at: `${answer.at}` } : parts);
}

/** An address that cannot be opened leads to the list. */
async function goToAddress(hash) {
  const number = ++opening;
  newGame.cancel();
  newGame.dialog.close();
  const refusal = await refusalOf(openAddress(hash, number));
  if (!refusal || number !== opening) return;
  say(refusal);
  const { address } = LibraryPlace.shown === gameList ? gameList : gameList.left;
  history.replaceState(null, "", address || location.pathname);
  trying(openPlace(gameList, address));
}

let lastTrouble = null;

async function keepUp() {
  const following = (keeper ?? LibraryPlace.shown)?.follow();
  const trouble = await refusalOf(following).finally(() => setTimeout(keepUp, FOLLOW_EVERY));
  if (trouble && trouble !== lastTrouble) say(trouble);
  lastTrouble = trouble;
}

async function startPage() {
  Object.assign(libraryOffers, await call("choices"));
  offerGames();
  addRecordFields(importer.form);
  onLink(goToAddress);
  await goToAddress(openingHash()).finally(keepUp);
}

history.scrollRestoration = "manual"; // the list keeps its own place
addEventListener("pagehide", () => LibraryPlace.shown?.leave());
listen();
trying(startPage());
