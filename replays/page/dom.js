// What every other file leans on: elements, messages, the clipboard and the browser's own storage.

const byId = (id) => document.getElementById(id);

/** A new element. Strings among its children become text, never markup. */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function button(action, ...children) {
  const element = make("button", "", ...children);
  element.type = "button";
  element.addEventListener("click", () => action());
  return element;
}

const mainButton = (action, text) => Object.assign(button(action, text), { className: "main" });

/** Dim the buttons that cannot be used now. `disabled` would drop the keyboard's focus. */
function allow(buttons) {
  for (const [id, allowed] of Object.entries(buttons))
    byId(id).setAttribute("aria-disabled", !allowed);
}

const withCommas = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** People's own words, which may run right to left. */
const quoted = (text) => make("bdi", "", text);

let saying = null;
/** Say something in passing, perhaps with a button. With no text, take back what was said. */
function say(text = "", offer = "") {
  byId("said").replaceChildren(...[text, offer].filter(Boolean));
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
  const link = Object.assign(make("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// A preview or a private window may have no storage, or a full one. Then this page alone remembers.
const storage = (area) => ({
  unsaved: new Map(),

  /** As it is stored, so that a change is cheap to notice. */
  text(key) {
    try {
      return this.unsaved.get(key) ?? window[area].getItem(key);
    } catch {
      return null;
    }
  },
  read(key) {
    try {
      return JSON.parse(this.text(key));
    } catch {
      return null;
    }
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
  keys() {
    try {
      return Object.keys(window[area]).sort();
    } catch {
      return [];
    }
  },
});
const kept = storage("localStorage");
const keptInTab = storage("sessionStorage");

const settings = { speed: "1", colours: false, auto: true, name: "", ...kept.read("cardlog") };

function remember(changes) {
  Object.assign(settings, changes);
  kept.write("cardlog", { ...kept.read("cardlog"), ...changes });
}
