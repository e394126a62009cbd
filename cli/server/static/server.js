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
  throw new Trouble(
    response.status === 500
      ? "The server failed. Its terminal says why."
      : capital(JSON.parse(text).error),
  );
}

const call = (name, fields = {}, signal = undefined) => send(name, JSON.stringify(fields), signal);

/** Do something that asks the server, and `tell` of any trouble. */
async function trying(work, tell = say) {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Trouble) tell(error.message);
    else if (error.name !== "AbortError") throw error;
    return undefined;
  }
}

/** The same, but give the reason if it was refused. */
async function refusalOf(work) {
  let refusal;
  await trying(work, (why) => (refusal = why));
  return refusal;
}

/** A form's fields that are filled in, with numbers as numbers. */
function filledIn(form, ...names) {
  const fields = names.map((name) => form.elements[name]).filter(({ value }) => value.trim());
  const valueOf = ({ inputMode, value }) =>
    inputMode === "numeric" ? Number(value) : value.trim();
  return Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
}

function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

const addressOf = (name) => `#${encodeURIComponent(name)}`;
