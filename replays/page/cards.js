// Drawing cards, on a face of 100 by 140, and naming them. The shapes are in art.html.

const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

/** A new SVG element. */
const draw = (tag, ...content) =>
  build(document.createElementNS(byId("art").namespaceURI, tag), content);

/** A suit's outline at a place. A negative size stands it on its head. */
function pip(suit, x, y, size) {
  const scale = size / 100;
  const outline = byId(`suit-${suit}`).getAttribute("d");
  return outline.replace(/([A-Y])([^A-Z]*)/g, (_, command, text) => {
    const numbers = text.match(/-?\d+/g).map(Number);
    const arc = command === "A" ? numbers.splice(0, 5) : [];
    const radii = arc.map((value, n) => (n < 2 ? value * Math.abs(scale) : value));
    const points = numbers.map((value, n) => ((n % 2 ? y : x) + value * scale).toFixed(1));
    return command + [...radii, ...points].join(" ");
  });
}

/** One path for them all: with a transform for each pip, a table takes several times as long. */
const pips = (...outlines) => draw("path", { d: outlines.join("") });

function rankMark(rank, x, y, size) {
  const narrow = rank === "T" ? { textLength: size, lengthAdjust: "spacingAndGlyphs" } : {};
  return draw("text", { x, y, "font-size": size, ...narrow }, rank === "T" ? "10" : rank);
}

/** What `half` draws, and the same again upside down. */
const bothEnds = (half) => [half(), draw("g", { transform: "rotate(180 50 70)" }, half())];

function centre(rank, suit) {
  const use = (id) => draw("use", { href: `#${id}` });
  if ("JQK".includes(rank)) {
    const halves = bothEnds(() => [use(`court-${rank}`), pips(pip(suit, 81, 41, 12))]);
    return [use("court-panel"), halves, use("court-belt")];
  }
  const { points, dataset } = byId(`pips-${rank}`);
  const size = Number(dataset.size);
  const outlines = Array.from(points, ({ x, y }) => pip(suit, x, y, y > 70 ? -size : size));
  return [pips(...outlines), rank + suit === "AS" && use("ace-rings")];
}

/** A full face, and a bold one for when cards are small. Rank and suit share the top edge. */
function drawCard([rank, suit]) {
  const corners = bothEnds(() => [rankMark(rank, 7, 25, 26), pips(pip(suit, 84, 15.5, 18))]);
  const bust = { href: `#court-${rank}`, transform: "translate(-11 50) scale(1.22)" };
  const bold = "JQK".includes(rank) ? draw("use", bust) : pips(pip(suit, 50, 94, 62));
  const faces = [
    draw("g", { class: "full" }, centre(rank, suit), corners),
    draw("g", { class: "bold" }, bold, rankMark(rank, 6, 42, 48), pips(pip(suit, 76, 25, 35))),
  ];
  const picture = draw("svg", { viewBox: "0 0 100 140" }, faces);
  return make(`div.card.suit-${suit}`, { "data-card": rank + suit }, picture);
}

const suitIcon = (suit) => draw("svg", { viewBox: "-55 -55 110 110" }, pips(pip(suit, 0, 0, 100)));
const cardName = ([rank, suit]) => `${RANK_NAMES[rank] ?? rank} of ${SUIT_NAMES[suit]}`;

/** A card within a sentence. */
function cardChip(card) {
  const label = { role: "img", "aria-label": cardName(card) };
  return make(`span.chip.suit-${card[1]}`, label, `${face(card)}\ufe0e`); // text, not emoji
}
