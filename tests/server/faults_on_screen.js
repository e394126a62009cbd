// What makes the screen on show hard to read or use, as a list of sentences.
async () => {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  const faults = [];
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  const screen = dialog ?? document.querySelector("main:not([hidden])");
  const name = (each) => each.id || (each.ariaLabel ?? each.textContent).trim().slice(0, 30);
  const all = (selector) =>
    [...screen.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const lineage = (each) => (each ? [each, ...(each === dialog ? [] : lineage(each.parentElement))] : []);
  const shared = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const isOver = (size, { left, right, top, bottom }) => right - left > size && bottom - top > size;
  const clipped = (box, element) =>
    lineage(element)
      .filter((each) => getComputedStyle(each).overflow !== "visible")
      .reduce((rest, each) => shared(rest, each.getBoundingClientRect()), box);

  // Overflow
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push(`the page is ${root.scrollWidth} wide`);
  for (const each of [screen, ...all("*")]) {
    const scrolls = getComputedStyle(each).overflowX === "auto" || each.matches("button:not(#whoami, #deleted *)");
    if (scrolls && each.scrollWidth > each.clientWidth + 1) faults.push(`${name(each)} overflows`);
  }
  for (const each of all(":is(#prompt, #actions, #controls, footer, #compare-foot) button")) {
    const { left, right, top, bottom } = each.getBoundingClientRect();
    const isHit = (y) => each.contains(document.elementFromPoint((left + right) / 2, y));
    if (!isHit(top + 3) || !isHit(bottom - 3)) faults.push(`${name(each)} is out of sight`);
  }

  // Overlapping text. Cards overlap, and what floats over scrolling text has a ground of its own.
  const texts = [];
  const walker = document.createTreeWalker(screen, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const parent = node.parentElement;
    if (!node.data.trim() || !parent.checkVisibility()) continue;
    if (parent.closest(".table, .miniature, footer, #read-on, select")) continue;
    const range = new Range();
    range.selectNode(node);
    for (const box of range.getClientRects()) {
      const seen = clipped(box, parent);
      if (isOver(2, seen)) texts.push([node, seen]);
    }
  }
  texts.forEach(([one, box], number) => {
    for (const [other, its] of texts.slice(number + 1))
      if (one !== other && isOver(3, shared(box, its))) faults.push(`"${one.data}" is under "${other.data}"`);
  });

  // Targets, and the focus on each
  const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  function luminance(colours) {
    for (const colour of colours) {
      paint.fillStyle = colour;
      paint.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...paint.getImageData(0, 0, 1, 1).data].map((n) => (n / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  }
  const focused = document.activeElement;
  for (const each of all("button, a, select, input, textarea, summary")) {
    const box = (each.type === "radio" ? each.closest("label") : each).getBoundingClientRect();
    if (!isOver(23.9, box)) faults.push(`${name(each)} is ${Math.round(box.width)} by ${Math.round(box.height)}`);
    if (each.matches(":disabled, #moves li:nth-child(n + 9) :not([aria-current])")) continue;
    each.blur();
    each.focus({ preventScroll: true, focusVisible: true });
    const { outlineStyle, outlineWidth, outlineOffset, outlineColor } = getComputedStyle(each);
    const grounds = lineage(parseFloat(outlineOffset) < 0 ? each : each.parentElement)
      .map((behind) => getComputedStyle(behind).backgroundColor)
      .reverse();
    const ratio = luminance(grounds) / luminance([outlineColor]);
    if (outlineStyle === "none" || parseFloat(outlineWidth) < 2 || Math.max(ratio, 1 / ratio) < 3)
      faults.push(`${name(each)} shows no focus`);
  }
  focused.focus({ preventScroll: true });
  return [...new Set(faults)];
}
