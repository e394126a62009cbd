// Where the slots go. A plan is measured in card widths; `layOut` turns the best into pixels.

const CARD_HEIGHT = 1.4;
const LABEL = 16; // pixels above a slot, for its name
const PHONE = { margin: 6, pitch: 1.07, boldBelow: 54 }; // narrower cards show their bold face
const DESK = { margin: 14, pitch: 1.1, boldBelow: 46 };
// How much of a covered card shows: at best, and at least for its rank to be read.
const FAN = { full: { best: 0.31, least: 0.28 }, bold: { best: 0.55, least: 0.47 } };

function byKind(slots) {
  const all = (kind) => slots.filter((slot) => slot.kind === kind);
  return { piles: all("pile"), cells: all("cell"), homes: all("home") };
}

/** Cells on the left and foundations on the right, over the piles. */
function planAbove({ piles, cells, homes }, rows) {
  const across = Math.ceil(cells.length / rows);
  const homesAcross = homes.length / rows;
  const columns = Math.max(piles.length, across + homesAcross);
  const spots = new Map();
  cells.forEach((cell, i) => spots.set(cell, [i % across, Math.floor(i / across)]));
  homes.forEach((home, i) => {
    spots.set(home, [columns - homesAcross + Math.floor(i / rows), i % rows]);
  });
  piles.forEach((pile, i) => spots.set(pile, [(columns - piles.length) / 2 + i, rows]));
  return { columns, rows, pileRow: rows, spots };
}

/** Cells and foundations down the sides, which leaves the whole height to the piles. */
function planBeside({ piles, cells, homes }) {
  const decks = homes.length / 4;
  const across = Math.ceil(cells.length / 4);
  const left = across && across + 0.3;
  const right = left + piles.length + 0.3;
  const spots = new Map();
  cells.forEach((cell, i) => spots.set(cell, [i % across, Math.floor(i / across)]));
  piles.forEach((pile, i) => spots.set(pile, [left + i, 0]));
  homes.forEach((home, i) => spots.set(home, [right + (i % decks), Math.floor(i / decks)]));
  return { columns: right + decks, rows: 4, pileRow: 0, spots };
}

/** A plan with the widest cards that fit. */
function fit(plan, tallest, width, height) {
  const { margin, pitch, boldBelow } = width < 520 ? PHONE : DESK;
  const size = (card) => {
    const bold = card < boldBelow;
    const fan = bold ? FAN.bold : FAN.full;
    const row = card * (CARD_HEIGHT + 0.04) + LABEL;
    const pileTop = margin + LABEL + plan.pileRow * row + (plan.pileRow ? card * 0.1 : 0);
    const pileEnd = pileTop + card * (CARD_HEIGHT + (tallest - 1) * fan.least);
    const needs = Math.max(pileEnd, margin + plan.rows * row) + margin;
    return { ...plan, card, pitch: card * pitch, margin, bold, fan, row, pileTop, needs };
  };
  let card = Math.min(132, Math.floor((width - 2 * margin) / ((plan.columns - 1) * pitch + 1)));
  while (card > 20 && size(card).needs > height) card -= 1;
  return size(card);
}

/** The layout for a table of this width and at most this height, and the `height` it would like. */
function layOut(slots, tallest, width, height) {
  const places = byKind(slots);
  const rows = places.homes.length > 4 || places.cells.length > 6 ? [1, 2] : [1];
  const plans = [...rows.map((count) => planAbove(places, count)), planBeside(places)];
  const fits = plans.map((plan) => fit(plan, tallest, width, height));
  // The familiar layouts come first, and keep their place unless another is clearly larger.
  const best = fits.reduce((kept, other) => (other.card > kept.card * 1.08 ? other : kept));
  const { card, columns, margin, pileTop, row, fan } = best;
  const pitch = clamp((width - 2 * margin - card) / (columns - 1), best.pitch, card * 1.28);
  const left = (width - (columns - 1) * pitch - card) / 2;
  return {
    card,
    bold: best.bold,
    height: Math.ceil(best.needs + (tallest - 1) * card * (fan.best - fan.least)),
    pileTop,
    pitch,
    corner(slot) {
      const [x, y] = best.spots.get(slot);
      const top = slot.kind === "pile" ? pileTop : margin + LABEL + y * row;
      return [Math.round(left + x * pitch), Math.round(top)];
    },
    /** Pixels from one card to the next in a pile of `count`, on a table this high. */
    spacing(count, tableHeight) {
      const room = tableHeight - margin - pileTop - card * CARD_HEIGHT;
      return Math.min(card * fan.best, room / Math.max(count - 1, 1));
    },
  };
}
