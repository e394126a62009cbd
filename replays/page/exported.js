// Starting an exported page, and what only it has: a link to copy, and the reply.

const embedded = (id) => JSON.parse(byId(id).textContent.replaceAll("\\\n", ""));

/** Whoever has replied from this browser. */
const senders = () =>
  unique([...keeper.work.did, ...keeper.work.notes].flatMap(({ by }) => by ?? []));
const otherSenders = () => senders().filter((by) => !isOurs({ by }));

/** A new name is another player's, unless they say that it only corrects the old one. */
function senderWords(name) {
  function claim() {
    keeper.catchUp();
    keeper.work.aliases.push([settings.name, name, unixTime()]);
    keeper.save();
  }
  const isNewName = settings.name && senders().length === otherSenders().length;
  const still = isNewName && button(claim, "That was me");
  return make("p", "This leaves out what ", quoted(name), " sent from this browser. ", still);
}

function openReply() {
  pause();
  if (!keeper.parts.length && !otherSenders().length)
    return say("Move a card or write a note first: the reply is your lines and notes.");
  byId("player").value = settings.name;
  byId("replied").textContent = "";
  byId("reply-text").hidden = true;
  byId("reply").showModal();
  byId(settings.name ? "copy-reply" : "player").focus();
  return redraw();
}

function partWords({ line, notes }) {
  const written = notes.filter(({ text }) => text).length;
  const said = [
    line.own && plural([...line.plays.values()].filter(({ isMine }) => isMine).length, "move"),
    written && plural(written, "note"),
    notes.length > written && plural(notes.length - written, "deleted note"),
  ];
  const name = line.name ?? line.tip.line?.name ?? line.label;
  return make("li", `${said.filter(Boolean).join(", ")} on line `, quoted(name));
}

function drawOwnWork() {
  const { line } = here;
  const canDelete = (line.own && !line.sent && !keeper.retried) || line.forNote;
  allow({ undo: keeper.canUndo, redo: keeper.canRedo, "delete-line": canDelete });
  byId("open-reply").className = keeper.parts.length ? "main" : "";
  if (!byId("reply").open) return;
  fill("carried", keeper.parts.map(partWords));
  fill("renamed", otherSenders().map(senderWords));
  for (const id of ["save-reply", "copy-reply"]) byId(id).disabled = !keeper.parts.length;
}

/** The text of the reply, as a promise; or nothing, until it has a name to be signed with. */
function signedReply() {
  keeper.catchUp();
  byId("player").value = settings.name;
  if (!byId("player").reportValidity()) return undefined;
  const texts = keeper.parts.map(({ line, notes }) => writeReply(game, line, notes, keeper));
  for (const { own } of keeper.unsent) own.replied = true;
  sign(keeper.work);
  keeper.save();
  return Promise.all(texts).then((all) => all.join("\n"));
}

async function copyReply() {
  const text = signedReply();
  if (!text) return;
  const isCopied = await copyText(text);
  byId("replied").textContent = isCopied
    ? "Copied. Paste it into a message."
    : "This browser would not copy it. Copy it from here, or save it.";
  Object.assign(byId("reply-text"), { hidden: isCopied, value: isCopied ? "" : await text });
  if (!isCopied) byId("reply-text").select();
}

async function saveReply() {
  const [text, name] = [await signedReply(), `${game.view.name}-reply.txt`];
  if (!text) return;
  download(name, new Blob([text], { type: "text/plain" }));
  byId("replied").textContent = `Saved as ${name}.`;
}

async function copyLink() {
  const { line, step } = here;
  const through = ([, tip]) => leadsTo(step, game.steps[tip]);
  const lines = keeper.view.lines.filter(through).map(([name]) => name);
  if (!lines.length) return say("A link cannot carry your own moves. Reply does.");
  const name = encodeURIComponent(lines.includes(line.name) ? line.name : lines[0]);
  const address = `${location.href.split("#")[0]}#${name}@${step.at}`;
  if (await copyText(address)) return say(`Copied a link to move ${step.at}.`);
  ask("Copy this link", { text: address, yes: "Done", long: true });
  return byId("long-answer").select();
}

function deleteOwnLine() {
  const { id, name } = here.line;
  ask(`Delete your line ${name}, and your notes on it?`, {
    yes: "Delete",
    store: () => keeper.deleteLine(id),
  });
}

Object.assign(BUTTONS, {
  share: copyLink,
  "delete-line": deleteOwnLine,
  "open-reply": openReply,
  "save-reply": saveReply,
});

PANELS.push(drawOwnWork, noteAnswersSeen);

/** The position that an address names. With no fragment, it is the one that the page opens on. */
function addressed(hash) {
  const { line: opening, at } = document.body.dataset;
  const usual = game.lineCalled(keeper.view.lines[opening][0]) ?? game.lines.at(-1);
  if (hash.length < 2) return [usual, usual.own ? usual.tip.at : Number(at)];
  const parts = readLink(hash);
  const isGame = parts?.name === game.view.name && !game.lineCalled(parts.name);
  const name = parts?.line ?? (isGame ? "" : parts?.name);
  return linked(name === "" ? usual : name && game.lineCalled(name), parts?.at);
}

function start() {
  const view = embedded("cardlog-view");
  lay(new Game(view), embedded("cardlog-rules"));
  keeper = new Visitor(view, document.body.dataset.whole === "true");
  listen();
  onSubmit(byId("reply"), copyReply);
  byId("player").addEventListener("input", (event) => {
    remember({ name: event.target.value.toWellFormed().trim() });
    keeper.load();
    showAgain();
  });
  // The game may be open in another tab.
  addEventListener("storage", ({ key }) => {
    if (key !== keeper.key && key !== "cardlog") return;
    const { name } = Object.assign(settings, kept.read("cardlog"));
    if (byId("player").value.trim() !== name) byId("player").value = name;
    showSettings();
    keeper.load();
    showAgain();
  });
  onLink((hash) => {
    const position = addressed(hash);
    if (position) show(...position);
  });
  const latest = !location.hash && ownLines().at(-1);
  show(...(latest ? [latest, latest.tip.at] : (addressed(openingHash()) ?? addressed(""))), 0);
}

start();
