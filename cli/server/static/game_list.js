// The list of games. Its filters and page are in the address: #-games?find=...&page=2.

const LIST_ADDRESS = /^(#|#-games(\?.*)?)?$/;
const LIST_FILTERS = ["find", "variant", "show"];
const LIST_RESULTS = { won: "Won", lost: "Lost", playing: "Unfinished", damaged: "Damaged" };
const ROW_ICONS = {
  Rename: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  Hide: "M3 12q9-12 18 0-9 12-18 0zM5 20L19 4",
  "Bring back": "M9 5l-5 5 5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3",
};

/** Such as `today 14:05` or `3 Mar 2025`. */
function dateInWords(date) {
  const now = new Date();
  const daysAgo = (days) => new Date(now.getFullYear(), now.getMonth(), now.getDate() - days);
  const day = ["today", "yesterday"].find(
    (_, days) => daysAgo(days).toDateString() === date.toDateString(),
  );
  if (day) return `${day} ${date.toLocaleTimeString([], { timeStyle: "short" })}`;
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString([], { day: "numeric", month: "short", year });
}

/** One game's row. Its link and buttons last as long as it is listed, and so keep the focus. */
class GameRow {
  pictured = null; // how many events the game had when its picture was drawn
  picture = make("div.miniature");
  about = make("div.row-about");
  ending = make("div.row-ending");

  constructor(id) {
    this.link = make("a", { href: addressOf(id) }, this.picture, this.about, this.ending);
    this.rename = button(() => renameGame(id, this.game.name));
    this.hide = button(() => hideGame(id, !this.game.hidden));
    this.element = make("li", this.link, make("div.row-actions", this.rename, this.hide));
  }

  draw(game) {
    if (JSON.stringify(game) === JSON.stringify(this.game)) return;
    this.game = game;
    const news = game.new && [" ", make("span.pill.answer", "New answer")];
    const name = make("p.row-name", quoted(game.name), news);
    const lines = game.lines > 1 && plural(game.lines, "line");
    const counts = [plural(game.moves, "move"), lines, game.time].filter(Boolean);
    const unbroken = counts.map((count) => count.replace(" ", "\u00a0"));
    const parts = [...(game.hidden ? ["Hidden"] : []), game.title, ...game.houseRules, ...unbroken];
    fill(this.about, name, make("p", parts.join(DOT)), this.#others());
    const result = (LIST_RESULTS[game.result] ?? game.result) + (game.borrowed ? ", borrowed" : "");
    this.ending.replaceChildren(make(`span.pill.${game.result}`, result), this.#date());
    this.element.classList.toggle("unread", game.new);
    this.#label(this.rename, "Rename");
    this.#label(this.hide, game.hidden ? "Bring back" : "Hide");
  }

  #others() {
    const { others, yours } = this.game;
    const named = ([name, result], n) => [
      n ? ", " : yours ? "With " : "By ",
      name ? quoted(name) : "an unnamed player",
      yours && ["won", "lost"].includes(result) && ` (${result})`,
    ];
    return make("p", others.slice(0, 3).map(named), others[3] && ` and ${others.length - 3} more`);
  }

  #date() {
    const date = new Date(1000 * this.game.active);
    // A file can claim any time, even one that no calendar has.
    if (!this.game.active || Number.isNaN(date.getTime())) return "";
    const words = capital(`${this.game.imported ? "imported " : ""}${dateInWords(date)}`);
    return make("time", { datetime: date.toISOString(), title: date.toLocaleString() }, words);
  }

  #label(control, action) {
    control.title = action;
    control.setAttribute("aria-label", `${action} ${this.game.name}`);
    const icon = draw("path", { d: ROW_ICONS[action] });
    control.replaceChildren(draw("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, icon));
  }
}

class GameList extends LibraryPlace {
  route = "list";
  wanted = { find: "", variant: "", show: "", page: 0 };
  #rows = new Map();
  #pictures = new AbortController();
  #returningTo = null; // the spot to scroll to once the list is drawn

  /** Where the list was last left. A tab keeps it, even if it is reloaded during a game. */
  get left() {
    return keptInTab.read("cardlog-list") ?? { address: "" };
  }

  query() {
    return { ...this.wanted, find: this.wanted.find.trim() };
  }

  get address() {
    const { page, ...filters } = this.wanted;
    const parts = Object.entries({ ...filters, page: page && page + 1 });
    const text = String(new URLSearchParams(parts.filter(([, value]) => value)));
    return text && `#-games?${text}`;
  }

  open(hash) {
    const asked = new URLSearchParams(hash.replace(/^[^?]*/, ""));
    for (const name of LIST_FILTERS) {
      const field = byId("filters").elements[name];
      field.value = asked.get(name) ?? "";
      field.value ||= ""; // a menu that has no such value goes back to its first
      this.wanted[name] = field.value;
    }
    this.wanted.page = Math.max(0, Math.min(parseInt(asked.get("page")) - 1 || 0, 1e9));
    const { left } = this;
    this.#returningTo = left.address === this.address && left.rows ? left : { top: 0, rows: [] };
    if (this.answer) {
      this.drawHeader();
      this.#scrollTo(this.#returningTo);
    }
    return this.load();
  }

  leave() {
    this.#pictures.abort();
    const spot = this.#returningTo ?? this.#spot();
    keptInTab.write("cardlog-list", { ...spot, address: this.address });
  }

  change(changes) {
    Object.assign(this.wanted, { page: 0 }, changes);
    for (const [name, value] of Object.entries(changes)) {
      const field = byId("filters").elements[name];
      if (field && field.value !== value) field.value = value;
    }
    this.#returningTo = { top: 0, rows: [] };
    this.#writeAddress();
    return reloadPlace();
  }

  #writeAddress() {
    byId("to-games").href = this.address || "#";
    // Not if the address has just been changed to a game's, which is still being opened.
    if (LIST_ADDRESS.test(location.hash) && location.hash !== this.address)
      history.replaceState(null, "", this.address || location.pathname);
  }

  /** How far down the page is, where each row in view stands, and which has the focus. */
  #spot() {
    const rows = [...this.#rows.values()];
    const inView = rows
      .map(({ game, element }) => [game.id, game.active, element.getBoundingClientRect().top])
      .filter(([, , top]) => top >= 0 && top < innerHeight);
    const focused = rows.find(({ link }) => link === document.activeElement)?.game.id;
    return { top: scrollY, rows: inView, focused };
  }

  /** Go by a row that has not been played since, as one that has is now at the top. */
  #scrollTo({ top, rows }) {
    const still = rows.find(([id, active]) => this.#rows.get(id)?.game.active === active);
    if (!top || !still) scrollTo(0, top);
    else scrollBy(0, this.#rows.get(still[0]).element.getBoundingClientRect().top - still[2]);
  }

  draw() {
    const [spot, isReturning] = [this.#returningTo ?? this.#spot(), Boolean(this.#returningTo)];
    this.#returningTo = null;
    this.wanted.page = this.answer.page;
    this.#writeAddress();
    this.drawHeader();
    this.#drawRows();
    this.#drawFoot();
    this.#scrollTo(spot);
    if (isReturning && !document.activeElement.closest("#game-list, dialog[open]"))
      this.#rows.get(spot.focused)?.link.focus({ preventScroll: true });
    outcomeOf(this.#drawPictures()); // a row can do without its picture
  }

  #drawRows() {
    const [list, old, focused] = [byId("games"), this.#rows, document.activeElement];
    const focusedAt = [...list.children].findIndex((row) => row.contains(focused));
    this.#rows = new Map(this.answer.games.map(({ id }) => [id, old.get(id) ?? new GameRow(id)]));
    for (const game of this.answer.games) this.#rows.get(game.id).draw(game);
    const elements = [...this.#rows.values()].map(({ element }) => element);
    reconcile(list, elements);
    // Moving an element takes the focus from it. If its row has gone, the next row gets it.
    if (focusedAt < 0 || document.activeElement === focused) return;
    const next = (list.children[focusedAt] ?? list.lastElementChild)?.querySelector("a");
    (focused.isConnected ? focused : next)?.focus({ preventScroll: true });
  }

  #drawFoot() {
    const { total, hidden, page, pages } = this.answer;
    const isFiltered = LIST_FILTERS.some((name) => this.wanted[name]);
    const showsHidden = this.wanted.show === "hidden";
    const which = pages > 1 ? `, page ${withCommas(page + 1)} of ${withCommas(pages)}` : "";
    const none = isFiltered ? "No game fits." : "All your games are hidden.";
    const some = plural(total, showsHidden ? "hidden game" : "game") + which;
    byId("listed").textContent = total ? some : none;
    byId("show-hidden").textContent = `Show ${withCommas(hidden)} hidden`;
    byId("show-hidden").hidden = !hidden || showsHidden;
    byId("show-all").hidden = !isFiltered;
    for (const id of ["newer", "older"]) byId(id).hidden = pages === 1;
    byId("newer").disabled = page === 0;
    byId("older").disabled = page === pages - 1;
  }

  async #drawPictures() {
    const stale = [...this.#rows.values()].filter((row) => row.pictured !== row.game.events);
    if (!stale.length) return;
    this.#pictures.abort();
    this.#pictures = new AbortController();
    const games = stale.map((row) => row.game);
    const ids = games.map((game) => game.id);
    const boards = await call("pictures", { games: ids }, this.#pictures.signal);
    for (const [n, { id, events }] of games.entries()) {
      stale[n].pictured = events;
      stale[n].picture.replaceChildren(boards[id] ? drawMiniature(boards[id]) : "");
    }
  }
}

const gameList = new GameList();

/** Go to the list as it was last left. */
function showList() {
  location.hash = gameList.left.address;
}

/** Ask what to call the game that is now called `name`. */
function renameGame(key, name) {
  const rename = async (text) => {
    const renamed = await call("rename-game", { game: key, name: text });
    say(`The game is now called ${renamed.name}.`);
    await reloadPlace();
  };
  const store = (text) => refusalOf(rename(text));
  const draft = `${key} name`;
  return ask("A new name for this game", { text: name, yes: "Rename", draft, store });
}

async function hideGame(key, hidden) {
  const answer = await trying(call("hide-game", { game: key, hidden }));
  if (!answer) return;
  const undo = button(() => hideGame(key, !hidden), "Undo");
  say(`${answer.name} is ${hidden ? "hidden, but not deleted" : "back in the list"}. `, undo);
  await reloadPlace();
}

Object.assign(BUTTONS, {
  newer: () => gameList.change({ page: gameList.wanted.page - 1 }),
  older: () => gameList.change({ page: gameList.wanted.page + 1 }),
  "show-hidden": () => gameList.change({ show: "hidden" }),
  "show-all": () => gameList.change({ find: "", variant: "", show: "" }),
});

let searchDelay = null;
byId("filters").addEventListener("input", ({ target }) => {
  const apply = () => {
    const { elements } = byId("filters");
    const filters = LIST_FILTERS.map((name) => [name, elements[name].value.toWellFormed()]);
    if (LibraryPlace.shown === gameList) gameList.change(Object.fromEntries(filters));
  };
  clearTimeout(searchDelay);
  // Each search reads every game, so it waits for a pause in the typing.
  if (target.name === "find") searchDelay = setTimeout(apply, 150);
  else apply();
});
onSubmit(byId("filters"), () => {});
