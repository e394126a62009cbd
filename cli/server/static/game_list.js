// The list of games with its statistics, and starting a new one.

const cells = (...contents) => contents.map((content) => make("td", "", content));
const counted = (count) => count.toLocaleString("en");

const gameList = {
  page: 0,
  revision: "",
  asked: 0,

  /** With `afresh`, even if the library has not changed. */
  async follow(afresh = false) {
    if (afresh) this.revision = "";
    const number = ++this.asked;
    const filters = filledIn(byId("filters"), "search", "variant", "result");
    const wanted = { ...filters, page: this.page, revision: this.revision };
    const list = await call("list", wanted, AbortSignal.timeout(PATIENCE));
    if (list.games && number === this.asked) this.show(list, Object.keys(filters).length);
  },

  turnTo(page) {
    this.page = page;
    return trying(() => this.follow(true));
  },

  show({ revision, player, total, page, pages, games, stats }, isFiltered) {
    Object.assign(this, { revision, player, page });
    byId("whoami").replaceChildren(
      ...(player === null ? ["Set your name"] : ["Playing as ", quoted(player)]),
    );
    byId("games").tBodies[0].replaceChildren(...games.map(this.gameRow));
    byId("stats").tBodies[0].replaceChildren(...stats.map(this.statsRow));
    byId("stats-sheet").hidden = !stats.length;
    byId("games").parentElement.hidden = !total;
    byId("filters").hidden = !total && !isFiltered;
    const none = isFiltered ? "No game fits." : "No games yet. Start one, or drop a file here.";
    const which = pages > 1 ? `, page ${page + 1} of ${counted(pages)}` : "";
    byId("listed").textContent = total
      ? `${counted(total)} game${total > 1 ? "s" : ""}${which}`
      : none;
    byId("newer").hidden = page === 0;
    byId("older").hidden = page === pages - 1;
  },

  gameRow({ name, title, player, moves, result, last }) {
    const anchor = Object.assign(make("a", "", quoted(name)), { href: addressOf(name) });
    const ending = make("span", result, ENDINGS[result] ?? result);
    return make(
      "tr",
      last ? "last" : "",
      ...cells(anchor, title, quoted(player ?? ""), counted(moves), ending),
    );
  },

  statsRow(row) {
    const counts = [
      row.games,
      row.wins,
      row.losses,
      row.streak,
      row.best_streak,
      row.takebacks,
      row.hints,
    ];
    return make("tr", "", ...cells(row.title, ...counts.map(counted)));
  },

  async introduce() {
    const name = await ask("Your name, which signs your moves and notes", {
      text: this.player ?? "",
    });
    if (name === null) return;
    const answer = await trying(() => call("whoami", { name }));
    if (answer && answer.player !== (name || null))
      say("CARDLOG_PLAYER is set, and overrides that name.");
    await this.turnTo(this.page);
  },
};

const option = (value, text = value) => Object.assign(make("option", "", text), { value });

/** Fill the menus from what the server offers. */
function offerGames({ variants, houseRules }) {
  for (const menu of document.querySelectorAll(".variants")) {
    menu.append(...variants.map(([name, title]) => option(name, title)));
  }
  for (const [name, words] of Object.entries(houseRules)) {
    const menu = Object.assign(
      make("select", "", option("", "As usual"), ...words.map((word) => option(word))),
      { name },
    );
    byId("house-rules").append(make("label", "", capital(name.replaceAll("-", " ")), menu));
  }
  const form = byId("new").querySelector("form");
  const showCells = () =>
    (form.elements.cells.placeholder = variants[form.elements.variant.selectedIndex][2]);
  form.elements.variant.addEventListener("change", showCells);
  showCells();
  onSubmit(form, () => deal(form, Object.keys(houseRules)));
}

async function deal(form, ruleNames) {
  const [trouble, submit] = [form.querySelector(".trouble"), form.querySelector(".main")];
  const rules = Object.entries(filledIn(form, ...ruleNames)).map((rule) => rule.join("="));
  const fields = filledIn(form, "variant", "deal", "cells", "name");
  const wish = { ...fields, rules: rules.join(), winnable: form.elements.winnable.checked };
  trouble.textContent = "";
  Object.assign(submit, { disabled: true, textContent: "Dealing\u2026" });
  const dealt = await trying(
    () => call("new", wish),
    (text) => (trouble.textContent = text),
  );
  Object.assign(submit, { disabled: false, textContent: "Deal" });
  if (!dealt) return;
  form.elements.name.value = "";
  byId("new").close();
  location.hash = addressOf(dealt.name);
  if (dealt.said) say(dealt.said);
}

Object.assign(BUTTONS, {
  whoami: () => gameList.introduce(),
  newer: () => gameList.turnTo(gameList.page - 1),
  older: () => gameList.turnTo(gameList.page + 1),
  "open-new": () => byId("new").showModal(),
});

byId("filters").addEventListener("input", () => gameList.turnTo(0));
onSubmit(byId("filters"), () => gameList.turnTo(0));
