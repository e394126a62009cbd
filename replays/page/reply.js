// A line as `cardlog export --reply` writes it. reply_log.py defines it, and a test compares.

const HELPS = [null, "hint", "solver"];
const REPLY_WIDTH = 78;
// What would end a line, be trimmed, or act on a terminal.
const UNSAFE = "^\\s|\\s$|[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\\u2028-\\u202e\\u2066-\\u2069\\ufeff]";

const utf8 = (text) => new TextEncoder().encode(text);
const asCode = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
const writeBraced = (text) =>
  `{${text.replace(/[\\{}]|^\[(?=%)/g, "\\$&").replace(RegExp(UNSAFE, "g"), asCode)}}`;
const writeHeader = (text) =>
  text.replace(RegExp(`${UNSAFE}|\\n|\\\\(?=u[0-9a-fA-F]{4})`, "g"), asCode);

function crc32(text) {
  let crc = -1;
  for (const byte of utf8(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

const revisionOf = ({ version, text }) => (version ? `${version}.${crc32(text)}` : "0");

/** That of all but the white space, as Python counts it. */
// eslint-disable-next-line no-control-regex
const checkOf = (text) => crc32(text.replace(/[^\S\ufeff]|[\x1c-\x1f\x85]/g, ""));

function boardLines(board) {
  const top = (slot) => `${slot.name}-${board.at(slot).at(-1)?.[0] ?? 0}`;
  const homesOf = (deck) => [..."HCDS"].map((suit) => top(board.foundations(suit)[deck]));
  const homes = [...board.foundations("H").keys()].flatMap(homesOf);
  const cells = board.all("cell").map((cell) => (board.at(cell)[0] ?? "-").padStart(4));
  const piles = board.all("pile").map((pile) => [":", ...board.at(pile)].join(" "));
  return [`Foundations: ${homes.join(" ")}`, `Freecells:${cells.join("")}`, ...piles];
}

function textRecord(game, path, sender, notes) {
  const { variant, deal, usualCells, houseRules } = game.view;
  const start = game.boardAt(path[0]);
  const cells = start.all("cell").length;
  const headers = {
    Variant: variant,
    Deal: deal,
    Cells: cells === usualCells ? null : cells,
    Rules: houseRules,
    Player: sender,
    Result: path.at(-1).status,
  };
  const given = Object.entries(headers).filter(([, value]) => value !== null);
  const rows = given.map(([key, value]) => `${key}: ${writeHeader(String(value))}`);
  if (deal === null) rows.push(...boardLines(start));
  const body = [];
  for (const step of path) {
    const braced = notes.filter((note) => note.step === step).map(({ text }) => writeBraced(text));
    for (const word of step.parent ? [step.notation, ...braced] : braced) {
      const fits = body.length && [...(body.at(-1) + word)].length < REPLY_WIDTH;
      body.push(fits ? `${body.pop()} ${word}` : word);
    }
  }
  return `${(body.length ? [...rows, "", ...body] : rows).join("\n")}\n`;
}

async function deflated(text) {
  const stream = new Blob([utf8(text)]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")).replace(/=+$/, "");
}

/** Each line that the reply carries, with those of the `unsent` notes that go on it. */
function replyParts(unsent) {
  const parts = game.lines.filter(({ own }) => own).map((line) => ({ line, notes: [] }));
  for (const note of unsent.toSorted((one, other) => other.step.at - one.step.at)) {
    if (!parts.some(({ line }) => passes(line, note.step)))
      parts.push({ line: note.line, notes: [] });
    parts.find(({ line }) => passes(line, note.step)).notes.push(note);
  }
  return parts;
}

/** `notes` are the sender's on this line, with no text if deleted. */
async function writeReply(game, line, notes, { tally, alias }) {
  const path = pathTo(line.tip);
  const onLine = notes.toSorted((a, b) => a.step.at - b.step.at);
  const standing = onLine.filter(({ text }) => text);
  const top = `Game: ${game.view.id}\nLine: ${writeHeader(line.label)}\n`;
  const record = textRecord(game, path, alias?.[0] ?? visitor.signature, standing);
  const authorKey = ({ signature, solver }) => JSON.stringify([signature, Boolean(solver)]);
  const steps = path.slice(1);
  const plays = steps.map((step) => playOf(step, line));
  const authors = unique([line, ...plays].map(authorKey));
  const moves = steps.map(({ from, to, cards }) => placeLetter(from) + placeLetter(to) + cards[0]);
  const packed = (play) =>
    6 * authors.indexOf(authorKey(play)) + 2 * HELPS.indexOf(play.help) + play.auto;
  const counts = [tally.takebacks.length, tally.helped.size, false]; // a visitor cannot resign
  // The fields of `Details` in reply_details.py, in their order.
  const details = Object.values({
    layout: (top + record).replace(/\S/gu, "x"),
    check: checkOf(top + record),
    moves: checkOf(moves.join("")),
    line: line.key,
    starter: game.view.starter,
    authors: authors.map((key) => JSON.parse(key)),
    plays: plays.map(packed),
    labels: [],
    notes: standing.map((one) => [one.step.at, checkOf(one.text), one.key, one.time, one.version]),
    deleted: onLine.filter(({ text }) => !text).map(({ step, key }) => [step.at, key]),
    tally: counts,
    turn: line.own ? line.own.turn || game.view.turn + 1 : 0,
    solvers: game.view.solvers,
    senders: alias ? [[visitor.signature, ...counts]] : [],
    notedBy: [],
    tombstones: onLine.flatMap((note) =>
      note.buried.map((one) => [note.step.at, note.key, one, 0]),
    ),
    aliases: alias ? [alias] : [],
    takebacks: tally.takebacks,
  });
  return `${top}Details: ${await deflated(JSON.stringify(details))}.\n${record}`;
}
