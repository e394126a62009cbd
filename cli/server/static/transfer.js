// Games in and out: dropping, pasting or choosing a file, and exporting the game on show.

const FORMAT_NAMES = {
  log: "Log: the whole game, for cardlog",
  html: "Web page: the whole game, playable",
  text: "Text record: this line, up to here",
  reply: "Reply: this line and your notes",
  standard: "Standard notation: this line, up to here",
  board: "Board: this position",
  csv: "CSV: a table of every move",
  sqlite: "SQLite: tables of moves, lines and notes",
  svg: "SVG: a picture of this position",
  png: "PNG: a picture of this position",
  gif: "GIF: this line up to here, animated",
  markdown: "Markdown: an article, with boards as text",
};

const importer = {
  form: byId("import").querySelector("form"),
  last: [], // the files to try again, once more is known of them

  open() {
    if (!byId("import").open) byId("import").showModal();
  },

  paste(text) {
    this.form.elements.text.value = text;
    return this.take([new File([text], "the pasted text")]);
  },

  async take(files) {
    this.last = files;
    this.open();
    const [reports, totals] = [byId("reports"), {}];
    const status = make("p", "", "Reading\u2026");
    reports.replaceChildren(status);
    let allTaken = true;
    for (const file of files) {
      const tell = (text) =>
        reports.append(make("article", "trouble", make("b", "", quoted(file.name), ": "), text));
      const answer = await trying(() => this.upload(file), tell);
      allTaken &&= Boolean(answer) && !answer.outcomes.refused;
      for (const report of answer?.reports ?? []) this.show(report);
      for (const [outcome, count] of Object.entries(answer?.outcomes ?? {}))
        totals[outcome] = (totals[outcome] ?? 0) + count;
    }
    const counts = Object.entries(totals).map(([outcome, count]) => `${counted(count)} ${outcome}`);
    status.textContent = `Games read: ${counts.join(", ") || "none"}.`;
    status.scrollIntoView();
    if (allTaken) this.forget();
  },

  /** What was said of one record must not be taken for the next. */
  forget() {
    this.form.reset();
    this.last = [];
  },

  async upload(file) {
    if (file.size > this.maxBody) {
      throw new Trouble(
        `The browser can send at most ${this.maxBody / 1e6} MB at a time. Use cardlog import.`,
      );
    }
    const body = await file.arrayBuffer().catch(() => null);
    if (!body)
      throw new Trouble("This cannot be read. For a folder, drop the files that are in it.");
    const about = { label: file.name, ...filledIn(this.form, "variant", "deal", "cells", "into") };
    return send(`import?${new URLSearchParams({ about: JSON.stringify(about) })}`, body);
  },

  show({ source, verdict, outcome, name, where, said, remarks, board }) {
    const refused = outcome === "refused" && verdict === "legal" ? ", but not stored" : "";
    const top = make(
      "p",
      "",
      make("b", "", quoted(source), ": ", make("span", verdict, verdict)),
      where ? ` at ${where}` : refused,
    );
    if (name)
      top.append(
        " ",
        button(() => this.visit(name), "Open"),
      );
    const rows = [
      ...said.map((text) => make("p", "", text)),
      ...remarks.map((text) => make("p", "", make("small", "", text))),
    ];
    const article = make("article", "", top, ...rows);
    byId("reports").append(article);
    if (!board) return;
    const slots = readSlots(board.slots);
    const faulty = new Table(article.appendChild(make("div", "table")), slots, {});
    const marked = board.marked.flatMap(([place, count]) =>
      slots
        .filter((slot) => placeLetter(slot) === place)
        .flatMap((slot) => faulty.top(slot, count || 1)),
    );
    faulty.light("faulty", marked);
  },

  visit(name) {
    byId("import").close();
    location.hash = addressOf(name);
  },
};

const exporter = {
  form: byId("export").querySelector("form"),

  tell(text) {
    this.form.querySelector(".trouble").textContent = text;
  },

  open() {
    pause();
    this.tell("");
    byId("export").showModal();
  },

  /** Hand the file to `use(name, blob)`. */
  write(use) {
    const work = async () => {
      const { name, blob, caveats } = await exported(keeper, this.form.elements.format.value);
      await use(name, blob);
      if (caveats.length) this.tell(caveats.map((text) => `${capital(text)}.`).join("\n"));
      else byId("export").close();
    };
    return trying(work, (text) => this.tell(text));
  },

  async copy(name, blob) {
    if (name.endsWith(".sqlite")) throw new Trouble("A database is not text. Save it instead.");
    if (/\.(png|gif)$/.test(name)) throw new Trouble("A picture is not text. Save it instead.");
    try {
      await navigator.clipboard.writeText(await blob.text());
    } catch {
      throw new Trouble("The browser would not copy it. Save it instead.");
    }
    say("Copied.");
  },
};

async function exported(served, format) {
  const { file, content, caveats } = await call("export", { ...served.looking(), format });
  const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  return { name: file, blob: new Blob([bytes]), caveats };
}

function storeFile(served) {
  return trying(async () => {
    const { name, blob } = await exported(served, "log");
    await importer.take([new File([blob], name)]);
  });
}

function offerFormats({ formats, maxBody }) {
  importer.maxBody = maxBody;
  exporter.form.elements.format.append(
    ...formats.map((name) => option(name, FORMAT_NAMES[name] ?? name)),
  );
}

Object.assign(BUTTONS, {
  "open-import": () => importer.open(),
  "choose-files": () => importer.form.elements.files.click(),
  "open-export": () => exporter.open(),
  "copy-export": () => exporter.write(exporter.copy),
});

onSubmit(exporter.form, () => exporter.write(download));
onSubmit(importer.form, () => {
  const text = importer.form.elements.text.value;
  if (text.trim()) importer.paste(text);
  else if (importer.last.length) importer.take(importer.last);
  else importer.form.elements.files.click();
});

byId("import").addEventListener("close", () => {
  importer.forget();
  byId("reports").replaceChildren();
});

function takeFiles(files) {
  importer.form.elements.text.value = "";
  importer.take([...files]);
}

importer.form.elements.files.addEventListener("change", ({ target }) => {
  takeFiles(target.files);
  target.value = "";
});

/** A drop or a paste is an import, unless it is text for a field. */
function arrive(event, { files, types }, text) {
  if (!files.length && (event.target.closest?.("input, textarea") || !types.includes("text/plain")))
    return;
  event.preventDefault();
  if (files.length) takeFiles(files);
  else if (text.trim()) importer.paste(text);
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) =>
  arrive(event, event.dataTransfer, event.dataTransfer.getData("text/plain")),
);
addEventListener("paste", (event) =>
  arrive(event, event.clipboardData, event.clipboardData.getData("text/plain")),
);
