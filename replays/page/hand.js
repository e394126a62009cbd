// Cards in hand: picking them up and putting them down, by pointer or by key.

const DRAG = 6; // pixels before a press becomes a drag
const SWIPE = 30;
const DOUBLE_TAP = 500; // milliseconds
const RETURN = 160;

class Hand {
  busy = null; // a move that has not been answered yet

  constructor() {
    const element = byId("table");
    element.addEventListener("pointerdown", (event) => this.press(event));
    element.addEventListener("pointermove", (event) => this.drag(event));
    element.addEventListener("pointerup", (event) => this.release(event));
    element.addEventListener("pointercancel", () => this.putDown());
  }

  /** Cards chosen on one board are never played on another. */
  show(board) {
    Object.assign(this, { board, pressed: null, interrupted: false });
    this.hold(null);
  }

  /** `held` is the top `count` cards `from` a slot, or with no count as many as can go. */
  hold(held) {
    this.held = held;
    const moves = held ? this.moves() : [];
    const count = held?.count ?? Math.max(1, ...moves.map((move) => move.cards.length));
    if (held) held.shown = count;
    table.light("held", held ? table.top(held.from, count) : []);
    table.light("target", table.targets(moves));
    if (held) pause();
    keeper.pickedUp?.(moves, this.board);
  }

  moves() {
    const targets = [...this.board.places, this.board.home];
    return targets.map((to) => this.judge(to)).filter((move) => !move.why);
  }

  judge(to) {
    const { from, count } = this.held;
    // Players point at the top card and mean its run: onto a card, the ranks decide.
    const byRanks = count === 1 && to.kind === "pile" && this.board.at(to).length;
    return this.board.judge(from, to, byRanks ? undefined : count);
  }

  pickUp(from, count) {
    const refusal = this.board.checkPickUp(from, count);
    say(refusal?.why);
    this.hold(refusal ? null : { from, count, time: performance.now() });
  }

  putDown() {
    this.pressed = null;
    this.hold(null);
    table.place(calm.matches ? 0 : RETURN);
  }

  attempt(move) {
    say(move.why);
    if (move.why) return this.putDown();
    this.hold(null);
    this.busy = Promise.resolve(keeper.play(move)).finally(() => (this.busy = null));
  }

  /** What a double tap means: home, or else to a cell. */
  sendAway() {
    const { board, held } = this;
    const home = this.judge(board.home);
    if (!home.why || held.from.kind !== "pile" || held.count > 1) return this.attempt(home);
    const [cell] = board.empty("cell");
    const card = face(board.at(held.from).at(-1));
    this.attempt(cell ? this.judge(cell) : refuse(`${card} cannot go home, and no cell is empty`));
  }

  // Pointers

  press(event) {
    if (event.button || !event.isPrimary || this.busy) return;
    this.interrupted = false;
    const spot = table.spotAt(event.clientX, event.clientY);
    this.pressed = { spot, x: event.clientX, y: event.clientY, dragging: false };
    table.element.setPointerCapture(event.pointerId);
  }

  drag(event) {
    const { pressed } = this;
    if (!pressed?.spot?.count || !event.isPrimary) return;
    const { slot, count } = pressed.spot;
    const [across, down] = [event.clientX - pressed.x, event.clientY - pressed.y];
    if (!pressed.dragging) {
      if (Math.hypot(across, down) < DRAG || this.board.checkPickUp(slot, count)) return;
      pressed.wasHeld = this.held;
      pressed.dragging = true;
      this.hold({ from: slot, count });
    }
    const first = table.stacks.get(slot).length - count;
    table.top(slot, count).forEach((card, number) => {
      const [x, y] = table.corner(slot, first + number);
      if (!number) pressed.corner = [x + across, y + down];
      card.classList.add("dragged");
      card.style.zIndex = 300 + number;
      Table.put(card, x + across, y + down);
    });
  }

  release(event) {
    const { pressed } = this;
    if (!pressed || !event.isPrimary) return;
    this.pressed = null;
    const [across, down] = [event.clientX - pressed.x, event.clientY - pressed.y];
    if (pressed.dragging) this.drop(pressed, Math.hypot(across, down));
    else if (Math.abs(across) < Math.max(SWIPE, Math.abs(down))) this.tap(pressed.spot);
    else if (pressed.spot?.count) this.pickUp(pressed.spot.slot, pressed.spot.count);
    else seek(here.at - Math.sign(across));
  }

  /** The cards go to a place that takes them if they cover any, and else to the one most covered. */
  drop({ spot, corner, wasHeld }, distance) {
    const covered = (slot) => table.overlap(slot, ...corner);
    const under = this.board.slots.filter(covered).sort((a, b) => covered(b) - covered(a));
    if (under[0] && under[0] !== spot.slot) {
      const moves = under.map((slot) => this.judge(slot));
      return this.attempt(moves.find((move) => !move.why) ?? moves[0]);
    }
    this.putDown();
    // A finger that slips has still tapped.
    if (distance > 2 * DRAG) return;
    this.hold(wasHeld);
    this.tap(spot);
  }

  tap(spot) {
    const { held } = this;
    if (!spot || (!held && !spot.count)) this.putDown();
    else if (held && spot.slot !== held.from) this.attempt(this.judge(spot.slot));
    else if (held && !spot.count) this.putDown();
    else if (held?.shown !== spot.count) this.pickUp(spot.slot, spot.count);
    else if (performance.now() - held.time < DOUBLE_TAP) this.sendAway();
    else this.putDown();
  }

  // Keys

  /** What a key does to the cards, if anything. */
  actionFor(key) {
    const name = key === "0" ? "10" : key;
    const place = this.board.places.find((slot) => slot.name === name);
    // The key that was to put down cards, before the board changed, must not pick up others.
    if (place || key === "h")
      return () => (this.interrupted ? (this.interrupted = false) : this.touch(place));
    if (!this.held) return null;
    const resize = (change) => () => {
      const { from, shown } = this.held;
      this.hold({ from, count: clamp(shown + change, 1, this.board.runLength(from)) });
    };
    if (key === "enter") return () => this.sendAway();
    if (key === "escape") return () => this.putDown();
    if (key === "arrowup") return resize(1);
    if (key === "arrowdown") return resize(-1);
    return key === "-" ? () => {} : null; // the dash of a move such as 3-a
  }

  /** With no place, it is home: where cards go, or else each foundation in turn to take one back. */
  touch(place) {
    const { held, board } = this;
    if (!place && (!held || held.from.kind === "home")) {
      const isSource = (home) => board.at(home).length && board.source(home) === home;
      const homes = board.all("home").filter(isSource);
      this.pickUp(homes[(homes.indexOf(held?.from) + 1) % homes.length] ?? board.home);
    } else if (!held) this.pickUp(place);
    else if (place === held.from) this.sendAway();
    else this.attempt(this.judge(place ?? board.home));
  }
}
