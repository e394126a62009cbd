// Starting the served page: the address says what is on show, and that is kept up to date.

const FOLLOW_EVERY = 400; // milliseconds

let opening = 0; // counts the addresses opened, so that a slow answer cannot undo a later one

function showOnly(id) {
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== id;
  document.body.className = "";
  scrollTo(0, 0);
}

async function openShelf() {
  leaveGame();
  document.title = "cardlog";
  showOnly("game-list");
  await gameList.follow(true);
}

async function openAddress(hash, number) {
  if (hash.length < 2) return openShelf();
  const parts = readLink(hash);
  const name = parts && (parts.name || keeper?.key);
  if (!name) throw new Trouble("The link names no game.");
  const update = await call("follow", { game: name });
  if (number !== opening) return undefined;
  leaveGame();
  showOnly("board");
  return openGame(update, parts);
}

/** An address that cannot be opened leads to the list. */
function follow(hash) {
  const number = ++opening;
  return trying(
    () => openAddress(hash, number),
    (text) => {
      if (number !== opening) return;
      say(text);
      trying(openShelf);
    },
  );
}

let lastTrouble = null;

async function keepUp() {
  const tell = (text) => {
    if (text !== lastTrouble) say(text);
    lastTrouble = text;
  };
  const work = async () => {
    await (keeper ?? gameList).follow();
    lastTrouble = null;
  };
  await trying(work, tell).finally(() => setTimeout(keepUp, FOLLOW_EVERY));
}

listen();
onLink(follow);
trying(async () => {
  const choices = await call("choices");
  offerGames(choices);
  offerFormats(choices);
});
follow(location.hash).finally(keepUp);
