// Drawing cards, on a face of 100 by 140, and naming them.

const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

// 100 units across, centred on the origin, and with only absolute M, L, C, Q and A.
const SUIT_SHAPES = {
  C: "M-9-7A23 23 0 1 1 9-7L10-4A23 23 0 1 1 4 17C4 33 9 44 17 51L-17 51C-9 44-4 33-4 17A23 23 0 1 1-10-4Z",
  D: "M0-53Q17-24 41 0 17 24 0 53-17 24-41 0-17-24 0-53Z",
  H: "M0 50C-10 30-48 8-48-21-48-38-37-48-24-48-12-48-3-40 0-28 3-40 12-48 24-48 37-48 48-38 48-21 48 8 10 30 0 50Z",
  S: "M0-53C12-30 45-13 45 12 45 26 35 34 24 34 15 34 8 30 4 22 5 35 9 44 17 51L-17 51C-9 44-5 35-4 22-8 30-15 34-24 34-35 34-45 26-45 12-45-13-12-30 0-53Z",
};

// Each rank's pips as [x, y]. Those below the middle stand on their heads.
// prettier-ignore
const pairs = (...rows) => rows.flatMap((y) => [[27, y], [73, y]]);
const middle = (...rows) => rows.map((y) => [50, y]);
// prettier-ignore
const PIPS = {
  2: middle(44, 96),
  3: middle(43, 70, 97),
  4: pairs(44, 96),
  5: [...pairs(44, 96), ...middle(70)],
  6: pairs(42, 70, 98),
  7: [...pairs(42, 70, 98), ...middle(56)],
  8: [...pairs(42, 70, 98), ...middle(56, 84)],
  9: [...pairs(41, 60.3, 79.7, 99), ...middle(70)],
  T: [...pairs(41, 60.3, 79.7, 99), ...middle(50.5, 89.5)],
};

function draw(tag, attributes, ...children) {
  const element = document.createElementNS(byId("art").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** A suit's outline at a place. A negative size stands it on its head. */
function pip(suit, x, y, size) {
  const scale = size / 100;
  return SUIT_SHAPES[suit].replace(/([A-Y])([^A-Z]*)/g, (_, command, text) => {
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
const bothEnds = (half) => [...half(), draw("g", { transform: "rotate(180 50 70)" }, ...half())];

function centre(rank, suit) {
  if (rank === "A") {
    const ring = (r) => draw("circle", { class: "ring", cx: 50, cy: 70, r });
    return [pips(pip(suit, 50, 70, 46)), ...(suit === "S" ? [ring(33), ring(36)] : [])];
  }
  if (PIPS[rank]) {
    const size = PIPS[rank].length > 8 ? 17.5 : PIPS[rank].length > 5 ? 20 : 23;
    return [pips(...PIPS[rank].map(([x, y]) => pip(suit, x, y, y > 70 ? -size : size)))];
  }
  return [
    draw("rect", { class: "panel", x: 8, y: 30, width: 84, height: 80, rx: 4 }),
    ...bothEnds(() => [draw("use", { href: `#court-${rank}` }), pips(pip(suit, 81, 41, 12))]),
    draw("rect", { class: "court gold", x: 12, y: 68, width: 76, height: 4, rx: 2 }),
  ];
}

/** A full face, and a bold one for when cards are small. Rank and suit share the top edge. */
function drawCard([rank, suit]) {
  const corners = bothEnds(() => [rankMark(rank, 7, 25, 26), pips(pip(suit, 84, 15.5, 18))]);
  const bust = { href: `#court-${rank}`, transform: "translate(-11 50) scale(1.22)" };
  const bold = "JQK".includes(rank) ? draw("use", bust) : pips(pip(suit, 50, 94, 62));
  const faces = draw(
    "svg",
    { viewBox: "0 0 100 140" },
    draw("g", { class: "full" }, ...centre(rank, suit), ...corners),
    draw("g", { class: "bold" }, bold, rankMark(rank, 6, 42, 48), pips(pip(suit, 76, 25, 35))),
  );
  const card = make("div", `card suit-${suit}`, faces);
  card.dataset.card = rank + suit;
  return card;
}

const suitIcon = (suit) => draw("svg", { viewBox: "-55 -55 110 110" }, pips(pip(suit, 0, 0, 100)));
const cardName = ([rank, suit]) => `${RANK_NAMES[rank] ?? rank} of ${SUIT_NAMES[suit]}`;

/** A card within a sentence. */
function cardChip([rank, suit]) {
  const chip = make("span", `chip suit-${suit}`, `${face(rank + suit)}\ufe0e`); // text, not emoji
  chip.setAttribute("role", "img");
  chip.setAttribute("aria-label", cardName(rank + suit));
  return chip;
}
