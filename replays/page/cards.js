// Drawing cards, on a face of 100 by 140, and naming them.

const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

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

function pip(suit, x, y, size, upturned = false) {
  const transform = `translate(${x} ${y}) scale(${(upturned ? -size : size) / 100})`;
  return draw("use", { href: `#suit-${suit}`, transform });
}

function rankMark(rank, x, y, size) {
  const narrow = rank === "T" ? { textLength: size, lengthAdjust: "spacingAndGlyphs" } : {};
  return draw("text", { x, y, "font-size": size, ...narrow }, rank === "T" ? "10" : rank);
}

/** What `half` draws, and the same again upside down. */
const bothEnds = (half) => [...half(), draw("g", { transform: "rotate(180 50 70)" }, ...half())];

function centre(rank, suit) {
  if (rank === "A") {
    const ring = (r) => draw("circle", { class: "ring", cx: 50, cy: 70, r });
    return [pip(suit, 50, 70, 46), ...(suit === "S" ? [ring(33), ring(36)] : [])];
  }
  if (PIPS[rank]) {
    const size = PIPS[rank].length > 8 ? 17.5 : PIPS[rank].length > 5 ? 20 : 23;
    return PIPS[rank].map(([x, y]) => pip(suit, x, y, size, y > 70));
  }
  return [
    draw("rect", { class: "panel", x: 8, y: 30, width: 84, height: 80, rx: 4 }),
    ...bothEnds(() => [draw("use", { href: `#court-${rank}` }), pip(suit, 81, 41, 12)]),
    draw("rect", { class: "court gold", x: 12, y: 68, width: 76, height: 4, rx: 2 }),
  ];
}

/** A full face, and a bold one for when cards are small. Rank and suit share the top edge. */
function drawCard([rank, suit]) {
  const corners = bothEnds(() => [rankMark(rank, 7, 25, 26), pip(suit, 84, 15.5, 18)]);
  const bust = { href: `#court-${rank}`, transform: "translate(-11 50) scale(1.22)" };
  const bold = "JQK".includes(rank) ? draw("use", bust) : pip(suit, 50, 94, 62);
  const face = draw(
    "svg",
    { viewBox: "0 0 100 140" },
    draw("g", { class: "full" }, ...centre(rank, suit), ...corners),
    draw("g", { class: "bold" }, bold, rankMark(rank, 6, 42, 48), pip(suit, 76, 25, 35)),
  );
  const card = make("div", `card suit-${suit}`, face);
  card.dataset.card = rank + suit;
  return card;
}

const suitIcon = (suit) => draw("svg", { viewBox: "-55 -55 110 110" }, pip(suit, 0, 0, 100));
const cardName = ([rank, suit]) => `${RANK_NAMES[rank] ?? rank} of ${SUIT_NAMES[suit]}`;

/** A card within a sentence. */
function cardChip([rank, suit]) {
  const chip = make("span", `chip suit-${suit}`, rank === "T" ? "10" : rank, suitIcon(suit));
  chip.setAttribute("role", "img");
  chip.setAttribute("aria-label", cardName(rank + suit));
  return chip;
}
