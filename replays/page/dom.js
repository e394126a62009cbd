// What every other file leans on: elements, messages, the clipboard and the browser's own storage.

const byId = (id) => document.getElementById(id);

/** Content is nodes, strings and lists of them. A string is never markup. What is falsy is left out. */
const nodesOf = (content) => content.flat(Infinity).filter(Boolean);

/** Replace the content of an element, which may be given by its id. */
function fill(target, ...content) {
  (typeof target === "string" ? byId(target) : target).replaceChildren(...nodesOf(content));
}

/** Give a new element its content, before which may stand an object with its attributes. */
function build(element, content) {
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...nodesOf(content));
  return element;
}

/** A new element, with a tag and classes such as `p.note`. */
function make(name, ...content) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return build(element, content);
}

function button(action, ...content) {
  const element = make("button", { type: "button" });
  element.addEventListener("click", () => action());
  return build(element, content);
}

const mainButton = (action, text) => button(action, { class: "main" }, text);

/** Make these an element's children. Those that are in their place already are not touched. */
function reconcile(list, items) {
  const wanted = new Set(items);
  for (const row of [...list.childNodes]) if (!wanted.has(row)) row.remove();
  let next = list.firstChild;
  for (const item of items) {
    if (item === next) next = next.nextSibling;
    else list.insertBefore(item, next);
  }
}

function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** Dim the buttons that cannot be used now. `disabled` would drop the keyboard's focus. */
function allow(buttons) {
  for (const [id, allowed] of Object.entries(buttons))
    byId(id).setAttribute("aria-disabled", !allowed);
}

const withCommas = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
const unique = (values) => [...new Set(values)];
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** People's own words, which may run right to left. */
const quoted = (text) => make("bdi", String(text));

let saying = null;
/** Say something in passing, perhaps with a button. With no text, take back what was said. */
function say(text = "", offer = "") {
  fill("said", text, offer);
  clearTimeout(saying);
  if (text) saying = setTimeout(say, (offer ? 10000 : 3000) + 40 * text.length);
}

/**
 * Copy text that may be still to come, and give whether the browser did. Call this before any
 * `await`: Safari copies only during the click itself.
 */
async function copyText(text) {
  const blob = Promise.resolve(text).then((words) => new Blob([words], { type: "text/plain" }));
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    return true;
  } catch {
    await blob; // if the text never came, that is the fault to report
    return false;
  }
}

function download(name, blob) {
  const link = make("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** What `attempt` gives, or the `fallback` if it throws. */
function orElse(fallback, attempt) {
  try {
    return attempt();
  } catch {
    return fallback;
  }
}

// A preview or a private window may have no storage, or a full one. Then this page alone remembers.
const storage = (area) => ({
  unsaved: new Map(),

  /** As it is stored, so that a change is cheap to notice. */
  text(key) {
    return this.unsaved.get(key) ?? orElse(null, () => window[area].getItem(key));
  },
  read(key) {
    return orElse(null, () => JSON.parse(this.text(key)));
  },
  /** Gives whether it will outlast the page. Null deletes. */
  write(key, value) {
    try {
      if (value === null) window[area].removeItem(key);
      else window[area].setItem(key, JSON.stringify(value));
      this.unsaved.delete(key);
      return true;
    } catch {
      this.unsaved.set(key, JSON.stringify(value));
      return false;
    }
  },
  keys: () => orElse([], () => Object.keys(window[area]).sort()),
});
const kept = storage("localStorage");
const keptInTab = storage("sessionStorage");

const settings = { speed: "1", colours: false, auto: true, name: "", ...kept.read("cardlog") };

function remember(changes) {
  Object.assign(settings, changes);
  kept.write("cardlog", { ...kept.read("cardlog"), ...changes });
}
