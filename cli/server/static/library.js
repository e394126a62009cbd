// What the list and the statistics share: keeping up with the library, the header, and who plays.

/** What the server offers in menus. It is filled in before anything is shown. */
const libraryOffers = { variants: [], houseRules: [], maxBody: 0 };

const menuOption = (value, text) => make("option", { value }, text);

function markCurrent(id, isCurrent) {
  if (isCurrent) byId(id).setAttribute("aria-current", "page");
  else byId(id).removeAttribute("aria-current");
}

// Nothing is redrawn between a press and its click, which would land on whatever moved there.
let holdStillUntil = 0;
byId("game-list").addEventListener("pointerdown", ({ target }) => {
  if (target.closest("a, button")) holdStillUntil = performance.now() + 10000;
});
const letGo = () => (holdStillUntil = Math.min(holdStillUntil, performance.now() + 200));
for (const type of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(type, letGo);

/** The list or the statistics. Each has a `route` and a `query()`, and can `draw` its `answer`. */
class LibraryPlace {
  static shown = null;

  answer = null;
  #revision = "";
  #asked = 0;
  #loading = false;

  /** Ask afresh, because the place or its query has changed. */
  async load() {
    const number = ++this.#asked;
    this.#revision = "";
    this.#loading = true;
    try {
      const answer = await this.#ask();
      if (number === this.#asked) this.#take(answer);
    } finally {
      if (number === this.#asked) this.#loading = false;
    }
  }

  /** Take in what other writers have changed. */
  async follow() {
    if (this.#loading) return;
    const [number, answer] = [this.#asked, await this.#ask()];
    if (number === this.#asked && performance.now() > holdStillUntil) this.#take(answer);
  }

  #ask() {
    const query = { ...this.query(), revision: this.#revision };
    return call(this.route, query, AbortSignal.timeout(PATIENCE));
  }

  #take(answer) {
    if (!answer.revision || LibraryPlace.shown !== this) return;
    this.#revision = answer.revision;
    this.answer = answer;
    this.draw();
  }

  drawHeader() {
    const { player, empty } = this.answer;
    const [onList, field] = [this.route === "list", byId("your-name")];
    byId("game-list").classList.toggle("no-games", empty);
    const who = player === null ? "Set your name" : [make("span", "Playing as "), quoted(player)];
    fill("whoami", who);
    byId("whoami").classList.toggle("anonymous", player === null);
    markCurrent("to-games", onList);
    markCurrent("to-stats", !onList);
    byId("places").hidden = empty && onList;
    byId("practise-all").hidden = empty;
    byId("first-screen").hidden = !(onList && empty);
    byId("games-place").hidden = !onList || empty;
    byId("stats-place").hidden = onList;
    // A name that is being typed stays, even if another writer adds the first game.
    const isTyping = field.value !== "" || document.activeElement === field;
    byId("invitation").hidden = !onList || !(isTyping || (empty && player === null));
  }
}

const reloadPlace = () => trying(LibraryPlace.shown?.load());

async function storePlayer(name, who = { another: !name }) {
  const { player, leaves, changed } = await call("whoami", { name, ...who });
  if (leaves) return void askWhoItIs(name, leaves);
  if (player !== (name || null))
    say(`You still play as ${player}: this server was started under that name.`);
  else if (who.was) say(`What ${who.was} played is yours, in ${plural(changed, "game")}.`);
  byId("your-name").value = "";
  byId("your-name").blur();
  await reloadPlace();
}

/** Store the name on the first screen, if one is typed. Gives false if it was refused. */
async function acceptInvitation() {
  const name = byId("your-name").value.toWellFormed().trim();
  const refusal = name && (await refusalOf(storePlayer(name)));
  if (refusal) say(refusal);
  return !refusal;
}

function askWhoItIs(name, was) {
  const another = () => (dropQuestion(), trying(storePlayer(name, { another: true })));
  const effect = ["If so, all that you have played will be by ", quoted(name), ", for good. "];
  ask(`Is this still you, ${was}?`, {
    yes: "Yes, still me",
    aside: [effect, button(another, "No, someone else")],
    store: () => refusalOf(storePlayer(name, { was })),
  });
}

function claimName(name) {
  ask("Another name that you have played under", {
    text: "",
    yes: "Claim it",
    aside: ["Its games, lines and notes become yours, in every copy. This cannot be undone."],
    store: (was) => was && refusalOf(storePlayer(name, { was })),
  });
}

BUTTONS.whoami = () => {
  const name = LibraryPlace.shown.answer?.player ?? "";
  ask("Your name, which signs your moves and notes", {
    text: name,
    draft: "your name",
    aside: name && button(() => claimName(name), "Claim an old name"),
    store: (text) => refusalOf(storePlayer(text)),
  });
};

onSubmit(byId("invitation"), acceptInvitation);
