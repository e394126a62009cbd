// Starting a game, from its dialog or with one click; and the fields for rules, which Import shares.

/** Fill a form's menus of variants and house rules. */
function offerRules(form) {
  const variants = libraryOffers.variants.map(({ name, title }) => menuOption(name, title));
  form.querySelector(".variants").append(...variants);
  for (const [name, label, values] of libraryOffers.houseRules) {
    const options = [["", "as usual"], ...values].map((value) => menuOption(...value));
    const menu = make("select", { name }, options);
    form.querySelector(".house-rules")?.append(make("label", label, menu));
  }
}

/** Such as `piles=9,runs=free`. */
function houseRulesIn(form) {
  const chosen = Object.entries(filledIn(form, ...libraryOffers.houseRules.map(([name]) => name)));
  return chosen.map((rule) => rule.join("=")).join();
}

const foldedFields = (form) => [...form.querySelectorAll("details :is(input, select)")];

/** The filled fields of a form's folding part, in words. */
function fieldsInForce(form) {
  return foldedFields(form)
    .filter(({ value }) => value.trim())
    .map((field) => {
      const label = field.closest("label").firstChild.textContent.trim();
      return `${label}: ${field.selectedOptions?.[0].text ?? field.value}`;
    })
    .join("; ");
}

/** Folding a field away must not hide that it is in force. */
function showInForce(form) {
  const fields = fieldsInForce(form);
  form.querySelector(".in-force").textContent = fields && ` \u2014 ${fields}`;
}

const newGame = {
  dialog: byId("new"),
  form: byId("new").querySelector("form"),
  dealing: null, // while a game is being dealt, the way to cancel that
  isQuick: false, // whether it was asked for with one click, so that the fields are out of view
  trouble: "",
  described: 0,

  /** Every field starts afresh, but for the variant. */
  open(variant = this.form.elements.variant.value) {
    this.cancel();
    this.form.reset();
    this.form.elements.variant.value = variant;
    this.form.querySelector("details").open = false;
    Object.assign(this, { isQuick: false, trouble: "" });
    this.draw();
    this.describe();
    if (!this.dialog.open) this.dialog.showModal();
  },

  /** Deal at once, and give the game's id. `houseRules` is such as `piles=9, runs=free`. */
  dealLike({ variant, cells = null, houseRules = null, difficulty = "" }) {
    this.open(variant);
    const { elements } = this.form;
    elements.difficulty.value = difficulty;
    elements.cells.value = cells === this.variant.cells ? "" : (cells ?? "");
    for (const [name, value] of houseRules?.split(",").map((rule) => rule.split("=")) ?? [])
      elements[name.trim()].value = value.trim();
    this.isQuick = true;
    this.describe();
    return this.deal();
  },

  get variant() {
    return libraryOffers.variants.find(({ name }) => name === this.form.elements.variant.value);
  },

  get rules() {
    return { ...filledIn(this.form, "variant", "cells"), rules: houseRulesIn(this.form) };
  },

  draw() {
    const { dialog, form, dealing, isQuick, variant } = this;
    dialog.classList.toggle("quick", isQuick);
    byId("new-title").textContent = isQuick ? variant.title : "New game";
    byId("new-wish").disabled = form.querySelector(".main").disabled = Boolean(dealing);
    form.elements.difficulty.disabled = form.elements.deal.value !== "";
    form.elements.cells.placeholder = variant?.cells ?? "";
    form.querySelector(".working").textContent = dealing ? "Dealing\u2026" : "";
    byId("stop-dealing").hidden = !dealing || isQuick;
    form.querySelector(".trouble").textContent = this.trouble;
    showInForce(form);
  },

  async describe() {
    const [number, title] = [++this.described, this.variant?.title];
    if (!this.form.elements.cells.validity.valid) return;
    const { answer, trouble } = await outcomeOf(call("describe", this.rules));
    if (number !== this.described) return;
    if (!answer) return fill("new-rules", make("p", trouble));
    const aim = make("p", answer.rules.pop());
    const rules = answer.rules.map((rule) => make("li", rule));
    fill("new-rules", make("h3", `How ${title} is played`), aim, make("ul", rules));
  },

  async deal() {
    const wish = { ...this.rules, ...filledIn(this.form, "deal", "name") };
    const difficulty = this.form.elements.difficulty.value;
    if (difficulty === "any") wish.winnable = false;
    else if (difficulty) wish.difficulty = difficulty;
    const dealing = new AbortController();
    Object.assign(this, { dealing, trouble: "" });
    this.draw();
    this.form.querySelector(".close").focus();
    const { answer: dealt, trouble = "" } = await outcomeOf(call("new", wish, dealing.signal));
    if (dealing.signal.aborted || !this.dialog.open) return;
    Object.assign(this, { dealing: null, isQuick: false, trouble });
    this.draw();
    if (!dealt) return;
    this.dialog.close();
    if (difficulty && !wish.deal) kept.write(`cardlog difficulty ${dealt.id}`, difficulty);
    openAnd(dealt.id, () => dealt.isLost && keeper.adviser.knowLost());
    return dealt.id;
  },

  cancel() {
    this.dealing?.abort();
    this.dealing = null;
  },
};

/** Fill in what depends on the server's list of variants. */
function offerGames() {
  for (const form of [newGame.form, byId("filters")]) offerRules(form);
  for (const card of byId("our-games").children) {
    const { slots } = libraryOffers.variants.find(({ name }) => name === card.dataset.variant);
    const shape = matchMedia("(max-width: 599px)").matches ? 4 / 3 : 2;
    card.querySelector(".miniature").append(drawMiniature(slots, shape));
  }
}

byId("our-games").addEventListener("click", async ({ target }) => {
  const { deal, example } = target.dataset;
  if (!(deal || example) || !(await acceptInvitation())) return;
  if (deal) await newGame.dealLike({ variant: deal });
  else {
    const opened = await trying(call("example", { name: example }));
    if (opened) openAnd(opened.key, () => watchFrom(here.line, 0));
  }
});

BUTTONS["open-new"] = async () => (await acceptInvitation()) && newGame.open();

BUTTONS["stop-dealing"] = () => {
  newGame.cancel();
  newGame.draw();
};

onSubmit(newGame.form, () => newGame.deal());
newGame.form.addEventListener("input", ({ target }) => {
  newGame.trouble = "";
  newGame.draw();
  if (!["name", "deal", "difficulty"].includes(target.name)) newGame.describe();
});
// The close event comes a little late, by when a game could have been stored.
newGame.dialog.addEventListener("cancel", () => newGame.cancel());
newGame.form.querySelector(".close").addEventListener("click", () => newGame.cancel());
newGame.dialog.addEventListener("close", () => newGame.dialog.open || newGame.cancel());
