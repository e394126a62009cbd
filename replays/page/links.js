// The address: #GAME:LINE@N, as in cardlog's own names for positions. Each part may be left out.

const LINK_EVERY = 350; // milliseconds: browsers limit how often the address may change

let linking = null; // the timer until it may change again
let linkIsBehind = false;

const fragment = (prefix = keeper.prefix, line = here.line.name) =>
  `#${prefix}${encodeURIComponent(line)}@${here.at}`;
const byIds = () => fragment(keeper.prefix && `${keeper.key}:`, here.line.id);

/** Put the position in the address, now or as soon as that is allowed. */
function link() {
  linkIsBehind = linking !== null;
  if (linkIsBehind) return;
  writeLink();
  linking = setTimeout(() => {
    linking = null;
    if (linkIsBehind) link();
  }, LINK_EVERY);
}

function writeLink() {
  linkIsBehind = false;
  // A sandboxed preview has no address to change.
  orElse(null, () => history.replaceState({ [fragment()]: byIds() }, "", fragment()));
}

/** Names may have changed since an address was written, so its entry in the history has the ids. */
const meant = (hash) => history.state?.[hash] ?? hash;

// A reload goes by the address as it stood, which may be some steps behind.
addEventListener("pagehide", () =>
  keptInTab.write("cardlog behind", linkIsBehind ? { [location.href]: byIds() } : null),
);
const openingHash = () => keptInTab.read("cardlog behind")?.[location.href] ?? meant(location.hash);

/** Call `follow(hash)` when the address is changed from outside. */
function onLink(follow) {
  addEventListener("hashchange", (event) => {
    linkIsBehind = false;
    pause();
    // Not the address, which `link` may have rewritten since.
    follow(meant(new URL(event.newURL).hash));
  });
}

/** A fragment's parts, or null. `name` is a game's if a colon follows, and may else be a line's. */
function readLink(hash) {
  // A % may have been typed as it stands.
  const text = orElse(hash, () => decodeURIComponent(hash)).slice(1);
  const [whole, name, line, at] = /^([^:@]*)(?::([^:@]*))?(?:@(\d+|end))?$/i.exec(text) ?? [];
  return whole === undefined ? null : { name, line, at };
}

/** The line and move that a link names, if there is such a line. */
function linked(line, at = "0") {
  if (!line) return say("The link names no position in this game.");
  if (Number(at) > line.tip.at) say(`That line ends after ${plural(line.tip.at, "move")}.`);
  return [line, /\d/.test(at) ? Number(at) : line.tip.at];
}
