// Asking the server, and saying so when it has gone.

const PATIENCE = 30000; // milliseconds: longer than the server waits for a locked database

/** The server said no, or said nothing. */
class Trouble extends Error {}

function sayGone(text) {
  byId("gone").hidden = !text;
  if (text) byId("gone").textContent = text;
}

/** The answer to `api/NAME`, as the browser's `Response`. */
async function send(name, body, signal) {
  let response;
  try {
    response = await fetch(`api/${name}`, { method: "POST", body, signal });
  } catch (error) {
    if (error.name === "AbortError") throw error;
  }
  if (!response || response.status === 403) {
    sayGone(
      "The server has gone. Every move that was drawn is stored. Run cardlog serve, and open the address that it prints.",
    );
    throw new Trouble("The server did not answer.");
  }
  sayGone();
  if (response.ok) return response;
  const { error } = await response
    .json()
    .catch(() => ({ error: "the server failed. Its terminal says why." }));
  throw new Trouble(capital(error));
}

const call = async (name, fields = {}, signal = undefined) =>
  (await send(name, JSON.stringify(fields), signal)).json();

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

/** A form's fields that are filled in, with numbers as numbers. */
function filledIn(form, ...names) {
  const fields = names.map((name) => form.elements[name]).filter(({ value }) => value.trim());
  const valueOf = ({ type, value }) => (type === "number" ? Number(value) : value.trim());
  return Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
}

function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

const addressOf = (name) => `#${encodeURIComponent(name)}`;
