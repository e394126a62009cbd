// The table: one element for each card, carried from slot to slot as the steps say.

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const placeName = (slot) => (slot.kind === "home" ? "home" : `${slot.kind} ${slot.name}`);

class Table {
  constructor() {
    this.element = byId("table");
    this.step = steps[0];
    this.stacks = new Map(slots.map((slot) => [slot, slot.cards.map(drawCard)]));
    this.outlines = new Map(slots.map((slot) => [slot, Table.outline(slot)]));
    byId("slots").replaceChildren(...this.outlines.values());
    byId("cards").replaceChildren(...[...this.stacks.values()].flatMap((cards) => [...cards, "\n"]));
    this.measure();
    new ResizeObserver(() => requestAnimationFrame(() => this.measure())).observe(this.element);
  }

  static outline(slot) {
    const mark = slot.kind === "home" ? suitIcon(slot.name) : make("span", "", slot.name);
    const outline = make("div", `slot ${slot.kind}`, mark);
    outline.setAttribute("role", "img");
    return outline;
  }

  /** Lay the table out afresh, if its size has changed. */
  measure() {
    const { element } = this;
    const size = () => `${element.clientWidth} ${element.clientHeight}`;
    if (size() === this.size) return;
    // In one column the table is as high as its cards need; beside the moves it fills its space.
    const most = parseFloat(getComputedStyle(element).maxHeight) || element.clientHeight;
    this.layout = arrange(element.clientWidth, most);
    element.style.setProperty("--card", `${this.layout.card}px`);
    element.style.setProperty("--height", `${this.layout.height}px`);
    element.style.setProperty("--pile-top", `${this.layout.pileTop}px`);
    element.classList.toggle("small", this.layout.bold);
    this.size = size();
    this.height = element.clientHeight;
    for (const [slot, outline] of this.outlines) Table.put(outline, ...this.layout.corner(slot));
    this.place(0);
  }

  static put(element, x, y) {
    element.style.transform = `translate(${x}px, ${y}px)`;
  }

  /** Show the board after `goal`, with the cards gliding there for `glide` milliseconds. */
  show(goal, glide) {
    const fork = forkOf(this.step, goal);
    const carried = new Set();
    const carry = (from, to, count) => {
      const cards = this.stacks.get(from).splice(-count);
      this.stacks.get(to).push(...cards);
      for (const card of cards) carried.add(card);
    };
    for (let step = this.step; step !== fork; step = step.parent) {
      carry(step.to, step.from, step.cards.length);
    }
    const onward = [];
    for (let step = goal; step !== fork; step = step.parent) onward.push(step);
    for (const step of onward.reverse()) carry(step.from, step.to, step.cards.length);
    this.step = goal;
    this.place(calm.matches ? 0 : glide, carried);
    this.announce();
  }

  place(glide, carried = new Set()) {
    const { step, layout } = this;
    this.element.style.setProperty("--glide", `${glide}ms`);
    for (const [slot, cards] of this.stacks) {
      const [x, y] = layout.corner(slot);
      const spacing = slot.kind === "pile" ? layout.spacing(cards.length, this.height) : 0;
      const firstMoved = cards.length - (slot === step.to ? step.cards.length : 0);
      cards.forEach((card, depth) => {
        Table.put(card, x, Math.round(y + depth * spacing));
        card.style.zIndex = depth + 1;
        card.classList.toggle("moved", depth >= firstMoved);
        card.classList.toggle("buried", !spacing && depth < cards.length - 1);
        // A card in flight passes over all the others.
        if (glide && carried.has(card)) card.animate({ zIndex: [200 + depth, 200 + depth] }, glide);
      });
      this.outlines.get(slot).classList.toggle("left", slot === step.from);
      this.outlines.get(slot).setAttribute("aria-label", Table.describe(slot, cards));
    }
  }

  static describe(slot, cards) {
    const home = slot.kind === "home";
    const names = (home ? cards.slice(-1) : cards).map((card) => cardName(card.dataset.card));
    const title = home ? `${SUIT_NAMES[slot.name]} foundation` : placeName(slot);
    return `${capital(title)}: ${names.join(", ") || "empty"}`;
  }

  /** Say on the table that the game is over, if it is. */
  announce() {
    const { status, at } = this.step;
    const banner = byId("banner");
    if (banner.className === status && banner.dataset.at === String(at)) return;
    banner.className = status;
    banner.dataset.at = at;
    if (status === "won") {
      const fan = make("div", "fan", ...["JC", "QD", "AS", "KH", "JS"].map(drawCard));
      banner.replaceChildren(fan, make("p", "", `Won in ${plural(at, "move")}`));
    } else {
      banner.replaceChildren(status === "lost" ? make("p", "", "No move is left") : "");
    }
  }
}
