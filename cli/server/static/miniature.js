// A small picture of a board. It has only a few elements, since a list shows many.

/** `rows` are the server's slots. The picture is `shape` times as wide as it is high. */
function drawMiniature(rows, shape = 4 / 3) {
  const [CARD, TALL, GAP, MARGIN, STRIP] = [20, 1.4, 2, 6, 10];
  const { piles, cells, homes } = byKind(readSlots(rows));
  const across = Math.max(piles.length, 8) * (CARD + GAP) - GAP;
  const width = Math.max(across + 2 * MARGIN, shape * 135);
  const height = width / shape;
  const [vacant, papers] = [[], []];
  const inks = { red: { pips: [], letters: [] }, black: { pips: [], letters: [] } };
  const box = (x, y, wide, high) => `M${x} ${y}h${wide}v${high}h${-wide}z`;

  /** A card that is `wide`, of which `high` shows. */
  function lay([rank, suit], x, y, wide, high) {
    const [ink, unit] = [inks["DH".includes(suit) ? "red" : "black"], wide / CARD];
    papers.push(box(x, y, wide, high));
    if (high > wide) ink.pips.push(pip(suit, x + wide / 2, y + 18 * unit, 12 * unit));
    if (high < 7 * unit) return;
    ink.pips.push(pip(suit, x + 15.5 * unit, y + 4.6 * unit, 6 * unit));
    const letters = rank === "T" ? ["1", "0"] : [rank];
    for (const [n, letter] of letters.entries())
      ink.letters.push({ letter, x: x + (1.2 + 4.4 * n) * unit, y: y + 7.4 * unit, unit });
  }

  const small = Math.min(CARD, (across - GAP) / (cells.length + homes.length) - GAP / 2);
  const left = (width - across) / 2;
  for (const [n, slot] of [...cells, ...homes].entries()) {
    const fromRight = cells.length + homes.length - n;
    const step = small + GAP / 2;
    const x = slot.kind === "cell" ? left + n * step : left + across + GAP / 2 - fromRight * step;
    if (slot.cards.length) lay(slot.cards.at(-1), x, MARGIN, small, small * TALL);
    else vacant.push(box(x, MARGIN, small, small * TALL));
  }
  const top = 2 * MARGIN + small * TALL;
  for (const [n, { cards }] of piles.entries()) {
    const x = (width - piles.length * (CARD + GAP) + GAP) / 2 + n * (CARD + GAP);
    const strip = Math.min(STRIP, (height - top - MARGIN - CARD * TALL) / (cards.length - 1));
    if (!cards.length) vacant.push(box(x, top, CARD, CARD * TALL));
    for (const [depth, card] of cards.entries())
      lay(card, x, top + depth * strip, CARD, depth < cards.length - 1 ? strip : CARD * TALL);
  }

  /** One element for each size, with a place for each letter. */
  const lettering = (letters) =>
    unique(letters.map(({ unit }) => unit)).map((unit) => {
      const all = (key) => letters.filter((one) => one.unit === unit).map((one) => one[key]);
      const places = { x: all("x").join(" "), y: all("y").join(" "), "font-size": 8 * unit };
      return draw("text", places, all("letter").join(""));
    });
  return draw(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true },
    draw("path", { class: "vacant", d: vacant.join("") }),
    draw("path", { class: "papers", d: papers.join("") }),
    Object.entries(inks).map(([colour, ink]) =>
      draw("g", { class: `ink-${colour}` }, pips(...ink.pips), lettering(ink.letters)),
    ),
  );
}
