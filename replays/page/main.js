// Where the viewer stands, and every way of going elsewhere: buttons, keys, playback and links.

const BEAT = 700; // milliseconds for a move at 1x
const GLIDE = 340;
const ENDINGS = { won: "won", lost: "lost", playing: "unfinished" };

const here = { line: null, path: [], at: 0 };
let playing = null; // the timer for the next move
let linking = null; // the timer for the address

const table = new Table();
const moveList = new MoveList(visit);
const chart = new Chart(seek);

function show(line, at, glide = GLIDE) {
  if (line !== here.line) enter(line);
  const last = here.path.length - 1;
  here.at = clamp(at, 0, last);
  const step = here.path[here.at];
  table.show(step, glide);
  chart.show(here.path, here.at);
  const mark = markLabel(markOf(step, here.path), true);
  byId("caption").replaceChildren(...moveSentence(step), ...mark);
  const notes = step.notes.flatMap((note) => [make("p", "note", ...noteWords(note)), "\n"]);
  byId("notes").replaceChildren(...notes);
  byId("hint").hidden = here.at > 0 || last === 0 || step.notes.length > 0;
  byId("now").scrollTop = 0;
  byId("count").textContent = `${here.at} / ${last}`;
  byId("slider").value = here.at;
  byId("slider").setAttribute("aria-valuetext", `move ${here.at} of ${last}`);
  // Not `disabled`, which would drop the keyboard's focus.
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", here.at === 0);
  for (const id of ["forward", "last"]) byId(id).setAttribute("aria-disabled", here.at === last);
  moveList.show(line, here.path, here.at);
}

function enter(line) {
  Object.assign(here, { line, path: pathTo(line.tip) });
  byId("lines").selectedIndex = lines.indexOf(line);
  byId("slider").max = line.tip.at;
  byId("count").style.minWidth = `${2 * String(line.tip.at).length + 2}ch`;
  byId("result").className = line.tip.status;
  byId("result").textContent = capital(ENDINGS[line.tip.status]);
}

function visit(line, at) {
  pause();
  show(line, at);
  link();
}

function seek(at) {
  visit(here.line, at);
}

/** Stay put if the other line passes through here, and otherwise go back to where they part. */
function switchTo(line) {
  visit(line, forkOf(here.path[here.at], line.tip).at);
}

// Playback

function setPlaying(timer) {
  clearTimeout(playing);
  playing = timer;
  byId("play").classList.toggle("playing", timer !== null);
  byId("play").setAttribute("aria-label", timer === null ? "Play" : "Pause");
  // A screen reader could not keep up, so it speaks again on the pause.
  byId("now").setAttribute("aria-live", timer === null ? "polite" : "off");
}

function pause() {
  setPlaying(null);
}

function advance() {
  const beat = BEAT / byId("speed").value;
  const next = here.path[here.at + 2];
  if (!next) pause();
  show(here.line, here.at + 1, Math.min(GLIDE * 1.3, beat * 1.2));
  link();
  if (!next) return;
  const letters = here.path[here.at].notes.reduce((sum, note) => sum + note.text.length, 0);
  const reading = letters && Math.min(1 + letters / 15, 8) * beat;
  setPlaying(setTimeout(advance, (next.auto ? beat / 2 : beat) + reading));
}

function playOrPause() {
  if (playing !== null) return pause();
  if (here.at < here.line.tip.at) return advance();
  seek(0);
  if (here.line.tip.at) setPlaying(setTimeout(advance, BEAT));
}

// Links: #LINE@N, as in cardlog's own names for positions.

const fragment = () => `#${encodeURIComponent(here.line.name)}@${here.at}`;

/** Put the position in the address, once it settles: browsers limit how often that may change. */
function link() {
  clearTimeout(linking);
  linking = setTimeout(() => {
    try {
      history.replaceState(null, "", fragment());
    } catch {
      // A sandboxed preview has no address to change.
    }
  }, 200);
}

/** The line and move that the fragment names, if it names any. */
function linked(usualLine, hash = location.hash) {
  let text = hash.slice(1);
  if (!text) return null;
  try {
    text = decodeURIComponent(text);
  } catch {
    // A % that was typed as it stands.
  }
  const [, name, at = "0"] = /^:?([^@]*)(?:@(\d+|end))?$/i.exec(text) ?? [];
  const line = name === "" ? usualLine : lines.find((each) => each.name === name);
  if (!line) {
    say("The link names no position in this game.");
    return null;
  }
  if (Number(at) > line.tip.at) say(`That line ends after ${plural(line.tip.at, "move")}.`);
  return [line, /\d/.test(at) ? Number(at) : line.tip.at];
}

let saying = null;
function say(text) {
  byId("said").textContent = text;
  clearTimeout(saying);
  saying = setTimeout(() => byId("said").replaceChildren(), 5000);
}

async function share() {
  try {
    await navigator.clipboard.writeText(location.href.split("#")[0] + fragment());
    say(`Copied a link to move ${here.at}.`);
  } catch {
    say(`Add ${fragment()} to this page's address.`);
  }
}

// Keys and buttons

function nextNote(way) {
  const noted = here.path.filter((step) => step.notes.length && (step.at - here.at) * way > 0);
  if (noted.length) seek(noted.at(way > 0 ? 0 : -1).at);
  else say(`This line has no ${way > 0 ? "later" : "earlier"} note.`);
}

function changeSpeed(way) {
  const speed = byId("speed");
  speed.selectedIndex = clamp(speed.selectedIndex + way, 0, speed.length - 1);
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
  l: (way) => switchTo(lines.at((lines.indexOf(here.line) + way) % lines.length)),
  "?": () => byId("help").showModal(),
};

const BUTTONS = {
  first: KEYS.home,
  back: KEYS.arrowleft,
  play: playOrPause,
  forward: KEYS.arrowright,
  last: KEYS.end,
  share,
  ask: KEYS["?"],
  colours: () => {
    const on = document.documentElement.classList.toggle("four-colours");
    byId("colours").setAttribute("aria-pressed", on);
  },
};

let clicked = false; // whether the focus is only where a click left it
let touch = null; // where a swipe began

/** Whether a control that was reached by keyboard has its own use for a key. */
function keeps(control, key) {
  if (control.matches("select")) return !key.startsWith("arrow");
  if (control.matches("#now")) return key.startsWith("page");
  return key === " " && control.matches("button:not([aria-current])");
}

function press(event) {
  const key = event.key.toLowerCase();
  if (key === "tab") clicked = false;
  if (event.ctrlKey || event.metaKey || event.altKey || byId("help").open) return;
  if (!Object.hasOwn(KEYS, key) || (!clicked && keeps(event.target, key))) return;
  event.preventDefault();
  KEYS[key](event.shiftKey ? -1 : 1);
}

function swipe(event) {
  const [across, down] = [event.clientX - touch?.clientX, event.clientY - touch?.clientY];
  if (Math.abs(across) > Math.max(30, Math.abs(down))) seek(here.at - Math.sign(across));
  touch = null;
}

function listen() {
  for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
  addEventListener("keydown", press);
  addEventListener("pointerdown", () => (clicked = true));
  byId("slider").addEventListener("input", (event) => seek(Number(event.target.value)));
  byId("lines").addEventListener("change", (event) => switchTo(lines[event.target.selectedIndex]));
  byId("table").addEventListener("pointerdown", (event) => (touch = event));
  byId("table").addEventListener("pointerup", swipe);
  addEventListener("hashchange", (event) => {
    // Not the address, which `link` may have rewritten since.
    const position = linked(here.line, new URL(event.newURL).hash);
    if (position) visit(...position);
  });
}

function introduce() {
  const facts = [game.variant, game.deal && `deal ${game.deal}`, game.player, game.date];
  const about = facts.filter(Boolean).flatMap((fact) => [" \u00b7\n", make("bdi", "", fact)]);
  byId("name").textContent = game.name;
  byId("about").replaceChildren(...about.slice(1));
  // Any of these would make a win look like more than it is.
  const warnings = [
    game.midGame && `The game began mid-way, with ${plural(steps[0].home, "card")} home.`,
    cells.length !== game.usualCells &&
      `Played with ${plural(cells.length, "cell")}, not the usual ${game.usualCells}.`,
    game.houseRules && `Played under house rules: ${game.houseRules}.`,
  ];
  byId("warnings").textContent = warnings.filter(Boolean).join(" ");
  byId("chooser").hidden = lines.length < 2;
  byId("lines").replaceChildren();
  for (const { name, tip, by } of lines) {
    const ending = `${plural(tip.at, "move")}, ${ENDINGS[tip.status]}`;
    const text = [name, by && `by ${by}`, ending].filter(Boolean).join(" \u00b7 ");
    byId("lines").append(make("option", "", text), "\n");
  }
  // A page that was saved from the browser comes back as it was left.
  byId("help").close();
  byId("said").replaceChildren();
  byId("banner").className = "";
  pause();
}

introduce();
listen();
const opening = lines[document.body.dataset.line];
show(...(linked(opening) ?? [opening, Number(document.body.dataset.at)]), 0);
