// The keys and buttons that both settings have.

function nextLine(way) {
  const { lines } = game;
  switchTo(lines.at((lines.indexOf(here.line) + way) % lines.length));
}

function toggle(setting) {
  remember({ [setting]: !settings[setting] });
  showSettings();
}

function showSettings() {
  document.documentElement.classList.toggle("four-colours", settings.colours);
  for (const id of ["colours", "auto"]) byId(id).setAttribute("aria-pressed", settings[id]);
  byId("speed").value = settings.speed;
  byId("speed").value ||= "1";
}

function undoOrRedo(way) {
  const done = way > 0 ? keeper.undo() : keeper.redo();
  hand.busy = Promise.resolve(done).finally(() => (hand.busy = null));
}

/** On a phone, the table can make way for the moves. */
function toggleListing() {
  byId("listing").setAttribute("aria-pressed", byId("board").classList.toggle("listing"));
  moveList.reveal(moveList.current);
}

const KEYS = {
  arrowleft: () => seek(here.at - 1),
  arrowright: () => seek(here.at + 1),
  pageup: () => seek(here.at - 10),
  pagedown: () => seek(here.at + 10),
  home: () => seek(0),
  end: () => seek(Infinity),
  " ": playOrPause,
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
  n: nextNote,
  l: nextLine,
  t: nextLine,
  u: undoOrRedo,
  j: () => byId("jot").click(),
  s: () => toggle("auto"),
  r: () => byId("rules").showModal(),
  "?": () => byId("help").showModal(),
};

const BUTTONS = {
  first: KEYS.home,
  back: KEYS.arrowleft,
  play: playOrPause,
  forward: KEYS.arrowright,
  last: KEYS.end,
  undo: () => inOrder(() => undoOrRedo(1)),
  redo: () => inOrder(() => undoOrRedo(-1)),
  jot: () => writeNote(),
  "note-back": () => nextNote(-1),
  "note-on": () => nextNote(1),
  "read-on": () => byId("reading").scrollBy(0, byId("reading").clientHeight * 0.7),
  listing: toggleListing,
  more: () => (pause(), byId("menu").showModal()),
  "open-rules": KEYS.r,
  auto: KEYS.s,
  colours: () => toggle("colours"),
  "open-help": KEYS["?"],
};

let clicked = false; // whether the focus is only where a click left it
let waiting = []; // what was asked for while a move was on its way; a new list drops it

/** Fast typing waits for the move before it. */
async function inOrder(action) {
  if (waiting.push(action) > 1) return;
  for (const queue = waiting; queue.length; queue.shift()) {
    try {
      while (hand.busy) await hand.busy;
      if (queue === waiting) queue[0]();
    } catch (error) {
      reportError(error);
    }
  }
}

/** Whether a control that was reached by keyboard has its own use for a key. */
function hasUseFor(control, key) {
  if (control.matches("select")) return /^(arrowup|arrowdown|page.*|home|end|enter| )$/.test(key);
  if (control.matches("#reading"))
    return key.startsWith("page") && control.scrollHeight > control.clientHeight;
  return key === "enter"
    ? control.matches("button")
    : key === " " && control.matches("button:not([aria-current])");
}

function press(event) {
  const key = event.key.toLowerCase();
  if (key === "tab") clicked = false;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (byId("board").hidden || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input:not(#slider)")) return;
  if (!clicked && !hand.held && hasUseFor(event.target, key)) return;
  const action = () => hand.actionFor(key) ?? (Object.hasOwn(KEYS, key) ? KEYS[key] : null);
  if (!action() && !(waiting.length && ["enter", "escape", "arrowup", "arrowdown"].includes(key)))
    return;
  event.preventDefault();
  inOrder(() => action()?.(event.shiftKey ? -1 : 1));
}

const REPEATING = "#controls button, #undo, #redo, #read-on, #both-back, #both-on, #newer, #older";
let lastClick = {};

/** A double click acts once: by its second half, something else may lie under the pointer. */
function dropSecondClick(event) {
  const { detail, pointerType, timeStamp, x, y } = event;
  const control = event.target.closest("button, a");
  // A phone may not count taps.
  const isSoon = pointerType !== "mouse" && timeStamp - lastClick.timeStamp < DOUBLE_TAP;
  const isNear = Math.hypot(x - lastClick.x, y - lastClick.y) < 2 * DRAG;
  const isSecond = lastClick.control && (detail > 1 || isSoon) && isNear;
  const repeats = control === lastClick.control && control?.matches(REPEATING);
  if (!detail) return; // by the keyboard
  if (!isSecond || repeats) return void (lastClick = { control, timeStamp, x, y });
  event.preventDefault();
  event.stopPropagation();
  if (event.target === byId("table")) hand.putDown();
}

function listen() {
  for (const [id, action] of Object.entries(BUTTONS)) {
    byId(id).addEventListener("click", ({ currentTarget }) => {
      if (currentTarget.getAttribute("aria-disabled") === "true") return;
      if (!currentTarget.hasAttribute("aria-pressed")) currentTarget.closest("#menu")?.close();
      action();
    });
  }
  addEventListener("keydown", press);
  addEventListener("click", dropSecondClick, true);
  addEventListener("pointerdown", () => (clicked = true));
  byId("slider").addEventListener("input", (event) => seek(Number(event.target.value)));
  byId("speed").addEventListener("change", () => changeSpeed(0));
  byId("lines").addEventListener("change", () => switchTo(game.lines[byId("lines").selectedIndex]));
  byId("reading").addEventListener("scroll", drawReadOn);
  new ResizeObserver(() => requestAnimationFrame(drawReadOn)).observe(byId("reading"));
  // A page that was saved from the browser comes back as it was left.
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.close();
    dialog.addEventListener("close", () => keepFocus());
  }
  for (const closer of document.querySelectorAll(".close")) {
    closer.addEventListener("click", () => closer.closest("dialog").close(""));
  }
  say();
  showSettings();
}
