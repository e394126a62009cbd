// The page's checker. It only proposes: tests hold it to the engine, which judges what is stored.
// A card is its two letters, a slot is a pile, a cell or one foundation, and a move is
// {from, to, cards}, with the buried card first.

const RANKS = "A23456789TJQK";
const SUIT_SIGNS = { C: "\u2663", D: "\u2666", H: "\u2665", S: "\u2660" };
const BUILD_ORDER = {
  "same-suit": "in the same suit",
  "alternate-colours": "in alternate colours",
  "any-suit": "in any suit",
};

const MOST_POSITIONS = 500; // in a search for a way home

const rankOf = (card) => RANKS.indexOf(card[0]) + 1;
const isRed = (suit) => suit === "D" || suit === "H";
const face = ([rank, suit]) => (rank === "T" ? "10" : rank) + SUIT_SIGNS[suit];
const placeName = (slot) => (slot.kind === "home" ? "home" : `${slot.kind} ${slot.name}`);
const placeLetter = (slot) => (slot.kind === "home" ? "h" : slot.name);
const readSlots = (rows) =>
  rows.map(([kind, name, cards], index) => ({ kind, name, cards, index }));
const refuse = (why) => ({ why: `${capital(why)}.` });

class Board {
  constructor(rules, slots, stacks = slots.map((slot) => slot.cards)) {
    Object.assign(this, { rules, slots, stacks: stacks.map((cards) => [...cards]) });
  }

  copy() {
    return new Board(this.rules, this.slots, this.stacks);
  }

  at(slot) {
    return this.stacks[slot.index];
  }

  /** A slot's top `count` cards, or as many as it has. */
  top(slot, count = 1) {
    return this.at(slot).slice(-count);
  }

  all(kind) {
    return this.slots.filter((slot) => slot.kind === kind);
  }

  empty(kind) {
    return this.all(kind).filter((slot) => !this.at(slot).length);
  }

  get places() {
    return this.slots.filter((slot) => slot.kind !== "home");
  }

  /** As the end of a move, any foundation stands for them all. */
  get home() {
    return this.slots.at(-1);
  }

  get cardsHome() {
    return this.all("home").reduce((count, slot) => count + this.at(slot).length, 0);
  }

  get isWon() {
    return this.places.every((slot) => !this.at(slot).length);
  }

  get status() {
    if (this.isWon) return "won";
    return this.legalMoves().next().done ? "lost" : "playing";
  }

  /** Equal for boards of a deal that differ only in the order of their piles or cells. */
  get shape() {
    const spelled = (kind) => this.all(kind).map((slot) => this.at(slot).join(""));
    return `${spelled("pile").sort()} ${spelled("cell").sort()}`;
  }

  /** Whether moves remain, but a short search proves that no card can go home again. */
  get isDeadEnd() {
    if (this.status !== "playing" || (this.rules.fromHome && this.cardsHome)) return false;
    const wanted = this.all("home").map((home) => RANKS[this.at(home).length] + home.name);
    const sendsHome = (board, reach = board.empty("cell").length + 1) =>
      board.places.some((slot) => board.top(slot, reach).some((card) => wanted.includes(card)));
    const seen = new Map([[this.shape, this]]);
    for (const board of seen.values()) {
      if (seen.size > MOST_POSITIONS || sendsHome(board)) return false;
      for (const move of board.legalMoves()) {
        const next = board.copy();
        next.carry(move);
        seen.set(next.shape, next);
      }
    }
    return true;
  }

  carry({ from, to, cards }) {
    this.at(to).push(...this.at(from).splice(-cards.length));
  }

  /** A suit's foundations, the higher first. */
  foundations(suit) {
    return this.all("home").filter((slot) => slot.name === suit);
  }

  /** Of twins on top of two foundations, it is the second that comes back. */
  source(slot) {
    if (slot.kind !== "home") return slot;
    const isAsHigh = (each) => this.at(each).length === this.at(slot).length;
    return this.foundations(slot.name).findLast(isAsHigh);
  }

  buildsOn(card, below) {
    if (rankOf(card) + 1 !== rankOf(below)) return false;
    if (this.rules.build === "same-suit") return card[1] === below[1];
    if (this.rules.build === "alternate-colours") return isRed(card[1]) !== isRed(below[1]);
    return this.rules.build === "any-suit";
  }

  /** How many cards at the top of a slot may move together. */
  runLength(slot) {
    const cards = slot.kind === "pile" ? this.at(slot) : [];
    let length = 1;
    while (length < cards.length && this.buildsOn(cards.at(-length), cards.at(-length - 1)))
      length++;
    return length;
  }

  runLimit(to) {
    if (this.rules.runs === "free") return RANKS.length;
    const spare =
      this.rules.emptyPile === "any" ? this.empty("pile").filter((each) => each !== to) : [];
    return (this.empty("cell").length + 1) << spare.length;
  }

  /** A refusal, if these cards cannot be taken in hand. */
  checkPickUp(from, count = 1) {
    if (this.isWon) return refuse("the game is won");
    if (from.kind === "home" && !this.rules.fromHome) {
      return refuse("nothing comes back from the foundations");
    }
    if (!this.at(from).length) return refuse(`${placeName(from)} is empty`);
    if (count <= this.runLength(from)) return null;
    return refuse(`${face(this.at(from).at(-count))} is buried: the cards on it are not its run`);
  }

  /** The move, or else {why} there is none. With no count, as many go as `to` takes. */
  judge(slot, to, count) {
    const from = this.source(slot);
    const refusal = this.checkPickUp(from, count);
    if (refusal) return refusal;
    if (placeName(from) === placeName(to)) return refuse("it is there already");
    if (to.kind === "pile" && this.at(to).length) return this.ontoCard(from, to, count);
    if (to.kind === "pile") return this.ontoEmptyPile(from, to, count);
    if (count > 1) return refuse("only one card at a time goes home or to a cell");
    return to.kind === "home" ? this.toHome(from) : this.toCell(from, to);
  }

  toHome(from) {
    const card = this.at(from).at(-1);
    const homes = this.foundations(card[1]);
    const to = homes.find((home) => this.at(home).length === rankOf(card) - 1);
    if (to) return { from, to, cards: [card] };
    const ranks = new Set(homes.map((home) => RANKS[this.at(home).length]).filter(Boolean));
    const wanted = [...ranks].map((rank) => face(rank + card[1])).join(" or ");
    return refuse(`${face(card)} cannot go home: ${wanted} must go next`);
  }

  toCell(from, to) {
    if (from.kind === "cell" && !this.rules.cellToCell) {
      return refuse("in this game a card cannot move from cell to cell");
    }
    if (this.at(to).length) return refuse(`${placeName(to)} already holds ${face(this.at(to)[0])}`);
    return { from, to, cards: this.top(from) };
  }

  ontoCard(from, to, count) {
    const [cards, top] = [this.at(from), this.at(to).at(-1)];
    const length = rankOf(top) - rankOf(cards.at(-1));
    const fits =
      length > 0 && length <= this.runLength(from) && this.buildsOn(cards.at(-length), top);
    if (!fits) {
      const order = BUILD_ORDER[this.rules.build];
      const rule = order ? `piles build down ${order}` : "in this game piles are never built";
      return refuse(`${face(cards.at(-(count ?? 1)))} cannot go on ${face(top)}: ${rule}`);
    }
    if (count && count !== length) {
      return refuse(`a move onto ${face(top)} takes ${plural(length, "card")}, not ${count}`);
    }
    return this.withinLimit(from, to, length);
  }

  ontoEmptyPile(from, to, count) {
    const [takes, run] = [this.rules.emptyPile, this.runLength(from)];
    if (takes === "none") return refuse("in this game an empty pile stays empty");
    if (takes === "from-cell" && from.kind !== "cell") {
      return refuse("an empty pile takes a card from a cell only");
    }
    const length = count ?? (takes === "kings" ? run : Math.min(run, this.runLimit(to)));
    const lead = this.at(from).at(-length);
    if (takes === "kings" && lead[0] !== "K") {
      return refuse(`${face(lead)} cannot go onto an empty pile: only a king can`);
    }
    return this.withinLimit(from, to, length);
  }

  withinLimit(from, to, length) {
    const limit = this.runLimit(to);
    if (length <= limit) return { from, to, cards: this.top(from, length) };
    return refuse(`${length} cards cannot move together: there is room to move ${limit}`);
  }

  *legalMoves() {
    for (const from of this.slots.filter((slot) => this.source(slot) === slot)) {
      for (const to of [this.home, ...this.places]) {
        for (let count = 1; count <= this.runLength(from); count++) {
          const move = this.judge(from, to, count);
          if (!move.why) yield move;
        }
      }
    }
  }

  /** Whether a card can go home now, and could never be needed again. */
  isSafe(card) {
    const [rank, { build, fromHome }] = [rankOf(card), this.rules];
    const lowest = (suit) => this.at(this.foundations(suit).at(-1)).length;
    if (lowest(card[1]) !== rank - 1) return false;
    if (build === "same-suit" || build === "never" || rank <= 2) return true;
    return Object.keys(SUIT_SIGNS).every((suit) => {
      if (build === "any-suit" || isRed(suit) !== isRed(card[1])) return lowest(suit) >= rank - 1;
      return !fromHome || lowest(suit) >= rank - 2;
    });
  }

  safeMoves() {
    const [board, moves] = [this.copy(), []];
    const isReady = (slot) => board.top(slot).some((card) => board.isSafe(card));
    for (let from; (from = board.places.find(isReady)); board.carry(moves.at(-1))) {
      moves.push(board.toHome(from));
    }
    return moves;
  }

  /** A move that is about to be made, as cardlog writes it. */
  write({ from, to, cards }) {
    const target = placeLetter(to);
    if (from.kind === "home") {
      const holdsTwin = (slot) => this.top(slot, this.runLength(slot)).includes(cards[0]);
      return `${this.places.some(holdsTwin) ? "h" : ""}${cards[0]}:${target}`;
    }
    if (from.kind !== "pile" || to.kind !== "pile") return from.name + target;
    const text = [from.name, target].join([from.name, target].includes("10") ? "-" : "");
    return this.at(to).length ? text : `${text}v${cards.length.toString(16)}`;
  }
}
