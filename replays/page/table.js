// The table: one element for each card, carried from slot to slot as the steps say.

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const ONE_BY_ONE = 60; // milliseconds between cards that go home by themselves

class Table {
  /** `step` is the one that the slots show. There is room for a pile of `tallest` cards. */
  constructor(element, slots, step, tallest = 0) {
    Object.assign(this, { element, slots, step, tallest });
    this.stacks = new Map(slots.map((slot) => [slot, slot.cards.map(drawCard)]));
    this.outlines = new Map(slots.map((slot) => [slot, Table.outline(slot)]));
    this.banner = make("div.banner", { "aria-hidden": true });
    const everyCard = [...this.stacks.values()].map((stack) => [stack, "\n"]);
    const cards = make("div.cards", { "aria-hidden": true }, everyCard);
    fill(element, make("div", ...this.outlines.values()), this.banner, cards);
    this.makeRoom();
    this.measure();
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.measure()));
    this.observer.observe(element);
  }

  static outline(slot) {
    const mark = slot.kind === "home" ? suitIcon(slot.name) : make("span", slot.name);
    return make(`div.slot.${slot.kind}`, { role: "img" }, mark);
  }

  /** Call this before another table takes the element. */
  clear() {
    this.observer.disconnect();
    this.element = make("div");
  }

  /** A pile that outgrows the table is squeezed a little, before all the cards are made smaller. */
  makeRoom() {
    const piles = this.slots.filter((slot) => slot.kind === "pile");
    const tallest = Math.max(4, ...piles.map((pile) => this.stacks.get(pile).length));
    if (tallest > this.tallest + (this.layout ? 1 : 0))
      Object.assign(this, { tallest, size: null });
  }

  /** Lay the table out afresh, if its size has changed. */
  measure() {
    const { element } = this;
    const size = () => `${element.clientWidth} ${element.clientHeight}`;
    if (size() === this.size) return;
    // In one column the table is as high as its cards need; beside the moves it fills its space.
    const most = parseFloat(getComputedStyle(element).maxHeight) || element.clientHeight;
    this.layout = layOut(this.slots, this.tallest, element.clientWidth, most);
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

  /** Show the board after `goal`. Cards glide for `glide` milliseconds, together or `inTurn`. */
  show(goal, glide, inTurn = false) {
    const waits = new Map();
    wayBetween(this.step, goal).forEach(({ from, to, cards }, number) => {
      const carried = this.stacks.get(from).splice(-cards.length);
      this.stacks.get(to).push(...carried);
      for (const card of carried) waits.set(card, inTurn ? number * ONE_BY_ONE : 0);
    });
    this.step = goal;
    this.makeRoom();
    if (!this.size) this.measure();
    this.place(calm.matches ? 0 : glide, waits);
  }

  /** Where the card at this depth of a slot lies. */
  corner(slot, depth) {
    const [x, y] = this.layout.corner(slot);
    const count = this.stacks.get(slot).length;
    const spacing = slot.kind === "pile" ? this.layout.spacing(count, this.height) : 0;
    return [x, Math.round(y + Math.max(depth, 0) * spacing)];
  }

  place(glide, waits = new Map()) {
    const { step } = this;
    clearTimeout(this.landing);
    if (glide) this.landing = setTimeout(() => this.land(), glide + Math.max(0, ...waits.values()));
    for (const [slot, cards] of this.stacks) {
      const firstMoved = cards.length - (slot === step.to ? step.cards.length : 0);
      cards.forEach((card, depth) => {
        const wait = (glide && waits.get(card)) || 0;
        Table.put(card, ...this.corner(slot, depth));
        // A card in flight passes over all the others.
        card.style.zIndex = depth + (glide && waits.has(card) ? 200 : 1);
        card.style.transitionDuration = `${glide}ms`;
        card.style.transitionDelay = `${wait}ms`;
        card.classList.remove("dragged");
        card.classList.toggle("moved", depth >= firstMoved);
        card.classList.toggle("buried", slot.kind !== "pile" && depth < cards.length - 1);
      });
      this.outlines.get(slot).classList.toggle("left", slot === step.from);
      this.outlines.get(slot).setAttribute("aria-label", Table.describe(slot, cards));
    }
  }

  land() {
    for (const cards of this.stacks.values()) {
      cards.forEach((card, depth) => card.matches(".dragged") || (card.style.zIndex = depth + 1));
    }
  }

  static describe(slot, cards) {
    const home = slot.kind === "home";
    const names = (home ? cards.slice(-1) : cards).map((card) => cardName(card.dataset.card));
    const title = home ? `${SUIT_NAMES[slot.name]} foundation` : placeName(slot);
    return `${capital(title)}: ${names.join(", ") || "empty"}`;
  }

  /** Show the words for a win, or with none take them away. */
  celebrate(words) {
    if (words === this.celebrated) return;
    this.celebrated = words;
    const fan = () => make("div.fan", ["JC", "QD", "AS", "KH", "JS"].map(drawCard));
    fill(this.banner, words && [fan(), make("p", words)]);
  }

  /** A slot's top `count` cards, or with none there its outline. */
  top(slot, count = 1) {
    const cards = this.stacks.get(slot).slice(-count);
    return cards.length ? cards : [this.outlines.get(slot)];
  }

  /** What these moves would land on. */
  targets(moves) {
    return moves.flatMap(({ to }) => this.top(to));
  }

  /** Give a class to just these elements. */
  light(className, elements = []) {
    for (const lit of this.element.querySelectorAll(`.${className}`))
      lit.classList.remove(className);
    for (const element of elements) element.classList.add(className);
  }

  /** The slot at a point, and how many cards lie from there up. It goes by where cards will land. */
  spotAt(clientX, clientY) {
    const { left, top } = this.element.getBoundingClientRect();
    const [x, y, { card, pitch }] = [clientX - left, clientY - top, this.layout];
    for (const [slot, cards] of this.stacks) {
      const [slotX, slotY] = this.layout.corner(slot);
      if (Math.abs(x - slotX - card / 2) > pitch / 2 || y < slotY) continue;
      const onCards = y <= this.corner(slot, cards.length - 1)[1] + card * CARD_HEIGHT;
      const depth = cards.findLastIndex((_, each) => this.corner(slot, each)[1] <= y);
      if (onCards || slot.kind === "pile")
        return { slot, count: onCards && depth >= 0 ? cards.length - depth : 0 };
    }
    return null;
  }

  /** How much of a card with its corner at this point lies over a slot. A pile reaches the edge. */
  overlap(slot, x, y) {
    const [[slotX, slotY], { card }] = [this.layout.corner(slot), this.layout];
    const down = slot.kind === "pile" ? Math.max(slotY - y, 0) : Math.abs(slotY - y);
    return Math.max(card - Math.abs(slotX - x), 0) * Math.max(card * CARD_HEIGHT - down, 0);
  }
}
