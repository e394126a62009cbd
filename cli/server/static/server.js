// Asking the server, and saying so when it has gone.

const PATIENCE = 30000; // milliseconds: longer than the server waits for a locked database

/** The server said no, or said nothing. */
class Trouble extends Error {}

function sayGone(text) {
  if (text && byId("gone").hidden) scrollTo(0, 0);
  byId("gone").hidden = !text;
  if (text) byId("gone").textContent = text;
}

/** The answer to `api/NAME`. */
async function send(name, body, signal) {
  let response, text;
  try {
    response = await fetch(`api/${name}`, { method: "POST", body, signal });
    text = await response.text();
  } catch (error) {
    if (error.name === "AbortError") throw error;
  }
  if (text === undefined || response.status === 403) {
    sayGone(
      "The server has gone. Every move that was drawn is stored. Run cardlog serve, and open the address that it prints.",
    );
    throw new Trouble("The server did not answer.");
  }
  sayGone();
  if (response.ok) return JSON.parse(text);
  if (response.status === 500) throw new Trouble("The server failed. Its terminal says why.");
  throw new Trouble(capital(JSON.parse(text).error));
}

const call = (name, fields = {}, signal = undefined) => send(name, JSON.stringify(fields), signal);

/** The `answer` to work that asks the server, or its `trouble`; or neither, if it was aborted. */
async function outcomeOf(work) {
  try {
    return { answer: await work };
  } catch (error) {
    if (error instanceof Trouble) return { trouble: error.message };
    if (error.name === "AbortError") return {};
    throw error;
  }
}

/** Only the answer. Any trouble is said. */
async function trying(work) {
  const { answer, trouble } = await outcomeOf(work);
  if (trouble) say(trouble);
  return answer;
}

const refusalOf = async (work) => (await outcomeOf(work)).trouble;

/** A form's fields that are filled in, with numbers as numbers. */
function filledIn(form, ...names) {
  const fields = names.map((name) => form.elements[name]).filter(({ value }) => value.trim());
  const valueOf = ({ inputMode, value }) =>
    inputMode === "numeric" ? Number(value) : value.trim();
  return Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
}

const addressOf = (name) => `#${encodeURIComponent(name)}`;
