// Starting an exported page, and what only it has: a link to copy, a name, and the reply.

const viewText = byId("cardlog-view").textContent.replaceAll("\\\n", "");

async function copy(text, done, otherwise) {
  try {
    await navigator.clipboard.writeText(text);
    say(done);
  } catch {
    ask(otherwise, { text, yes: "Done", long: true });
    byId("long-answer").select();
  }
}

/** Hand the reply to `send(text, line)`, if there is anything to send. */
async function withReply(send) {
  const line = keeper.lineToSend();
  if (line) send(await keeper.reply(line), line);
  else say("Move a card or write a note first: the reply is your line, with your notes on it.");
}

Object.assign(BUTTONS, {
  share() {
    const { line, step } = here;
    if (step.index >= keeper.view.steps.length || (line.own && step.line.own))
      return say("A link cannot carry your own moves. Copy reply does.");
    const name = encodeURIComponent((line.own ? step.line : line).name);
    copy(
      `${location.href.split("#")[0]}#${name}@${step.at}`,
      `Copied a link to move ${step.at}.`,
      "Copy this link",
    );
  },
  "copy-reply": () =>
    withReply((text, line) =>
      copy(text, `Copied line ${line.name}.${keeper.caveats(line)}`, "Copy this reply"),
    ),
  "save-reply": () =>
    withReply((text, line) => {
      download(`${game.view.name}-${line.name}.txt`, new Blob([text], { type: "text/plain" }));
      say(`Saved line ${line.name}.${keeper.caveats(line)}`);
    }),
});

/** The position that an address names. With no fragment, it is the one that the page opens on. */
function addressed(hash) {
  const { line: opening, at } = document.body.dataset;
  const usual = game.line(keeper.view.lines[opening][0]) ?? game.lines.at(-1);
  if (hash.length < 2) return [usual, usual.own ? usual.tip.at : Number(at)];
  const parts = readLink(hash);
  const name =
    parts?.line ?? (parts?.name === game.view.name && !game.line(parts.name) ? "" : parts?.name);
  return linked(name === "" ? usual : game.line(name), parts?.at);
}

function start() {
  const view = JSON.parse(viewText);
  lay(new Game(view));
  keeper = new Visitor(view, `cardlog ${view.id} ${checkOf(viewText)}`);
  listen();
  byId("player").value = settings.name;
  byId("player").addEventListener("input", (event) => {
    remember({ name: event.target.value.toWellFormed().trim() });
    keeper.save(here.line.name, here.at);
  });
  byId("player").addEventListener("keydown", ({ key, target }) => key === "Enter" && target.blur());
  // The same page may be open in another tab.
  addEventListener("storage", ({ key }) => {
    if (key !== keeper.key && key !== "cardlog") return;
    byId("player").value = Object.assign(settings, kept.read("cardlog")).name;
    showSettings();
    keeper.load();
    show(game.line(here.line.name) ?? game.lines.at(-1), here.at);
  });
  onLink((hash) => {
    const position = addressed(hash);
    if (position) show(...position);
  });
  const latest = !location.hash && game.lines.findLast(({ own }) => own);
  show(...(latest ? [latest, latest.tip.at] : (addressed(location.hash) ?? addressed(""))), 0);
}

start();
