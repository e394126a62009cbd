// Games in: dropping, pasting or choosing files, and the report on each.

/** Add to a form the fields for what a record does not say. */
function addRecordFields(form) {
  form.append(byId("record-fields").content.cloneNode(true));
  offerRules(form);
  form.addEventListener("input", () => showInForce(form));
  form.addEventListener("invalid", () => (form.querySelector("details").open = true), true);
}

const pastedFile = (text) => new File([text], "the pasted text");

/** One file, with a form of its own, so that what is said of it applies to no other. */
class ImportedFile {
  answer = null;
  trouble = "";
  readWith = ""; // its form's fields in words, as they were when it was last read
  #tables = [];

  /** It starts with the fields of the form `given`. A pasted `text` can be corrected. */
  constructor(file, given, text = null) {
    this.file = file;
    this.form = make("form");
    const field = { name: "text", rows: 3, "aria-label": "The pasted text" };
    if (text !== null) this.form.append(Object.assign(make("textarea", field), { value: text }));
    addRecordFields(this.form);
    for (const { name, value } of foldedFields(given)) this.form.elements[name].value = value;
    showInForce(this.form);
    this.form.append(make("button", "Try again"));
    onSubmit(this.form, () => this.read());
    this.outcome = make("div");
    this.element = make("section", this.outcome, this.form);
  }

  get isReading() {
    return !this.answer && !this.trouble;
  }

  /** Files are read in the order they were given, since one may answer another. */
  read() {
    const { form } = this;
    if (form.elements.text) this.file = pastedFile(form.elements.text.value);
    const about = {
      label: this.file.name,
      rules: houseRulesIn(form),
      ...filledIn(form, "variant", "deal", "cells", "into", "player"),
      mine: Boolean(form.elements.mine.value),
    };
    Object.assign(this, { answer: null, trouble: "", readWith: fieldsInForce(form) });
    this.draw();
    const work = async () => {
      Object.assign(this, await outcomeOf(this.#upload(about)));
      this.draw();
    };
    importer.queue = importer.queue.then(work).catch(reportError);
    return importer.queue;
  }

  async #upload(about) {
    const most = libraryOffers.maxBody;
    if (this.file.size > most)
      throw new Trouble(`A file can have at most ${most / 1e6} MB. Split it into smaller files.`);
    const body = await this.file.arrayBuffer().catch(() => null);
    if (!body)
      throw new Trouble("This cannot be read. Drop it again; or for a folder, the files in it.");
    return send(`import?${new URLSearchParams({ about: JSON.stringify(about) })}`, body);
  }

  clear() {
    for (const table of this.#tables.splice(0)) table.clear();
    this.outcome.replaceChildren();
  }

  draw() {
    const { answer, trouble, outcome, readWith } = this;
    const name = make("b", quoted(this.file.name), ": ");
    const isNobodys = answer?.reports.some((report) => report.isNobodys);
    this.clear();
    this.form.hidden = !trouble && !answer?.outcomes.refused && !isNobodys;
    if (answer?.reports.some((report) => report.needsFields))
      this.form.querySelector("details").open = true;
    if (this.isReading) outcome.append(make("p.working", name, "reading\u2026"));
    if (trouble) outcome.append(make("p.trouble", name, trouble));
    const outcomes = Object.entries(answer?.outcomes ?? {});
    const total = outcomes.reduce((sum, [, count]) => sum + count, 0);
    if (answer && total !== 1) {
      const counts = outcomes.map(([word, count]) => `${withCommas(count)} ${word}`).join(", ");
      const some = total > answer.reports.length ? " Only the first are shown." : "";
      outcome.append(make("article", make("p", name, `${counts || "no games"}.${some}`)));
    }
    for (const report of answer?.reports ?? []) this.#drawReport(report);
    if (isNobodys) outcome.append(this.#claimOffer());
    if (readWith) outcome.append(make("p.in-force", `Read with ${readWith}`));
  }

  #claimOffer() {
    const claim = () => {
      this.form.elements.mine.value = "yes";
      showInForce(this.form);
      this.read();
    };
    return make("p", "It names no player, so it counts for no one. ", button(claim, "It is mine"));
  }

  #drawReport(report) {
    const { source, verdict, outcome, id, where, said, remarks, board } = report;
    const refused = outcome === "refused" && verdict === "legal" ? ", but not stored" : "";
    const top = make("b", quoted(source), ": ", make(`span.${verdict}`, verdict));
    const article = make(
      "article",
      id && button(() => importer.visit(report, article), "Open"),
      make("p", top, where ? ` at ${where}` : refused),
      said.map((text) => make("p", outcome === "refused" ? capital(text) : text)),
      remarks.map((text) => make("p", make("small", capital(text)))),
    );
    this.outcome.append(article);
    if (!board) return;
    const slots = readSlots(board.slots);
    const faulty = new Table(article.appendChild(make("div.table")), slots, {});
    const marked = ([place, count]) =>
      slotsAt(slots, place).flatMap((slot) => faulty.top(slot, count || 1));
    faulty.light("faulty", board.marked.flatMap(marked));
    this.#tables.push(faulty);
  }
}

const importer = {
  dialog: byId("import"),
  form: byId("import-form"),
  files: [], // the latest first; they stay until they are cleared
  queue: Promise.resolve(),
  leftAt: null, // the report that was opened, if there are others to come back to

  open() {
    this.leftAt = null;
    byId("reports-top").hidden = !this.files.length;
    if (!this.dialog.open) this.dialog.showModal();
  },

  /** The fields at the top go with these files, and are then empty again. */
  async take(files, text = null) {
    this.open();
    if (!this.form.reportValidity()) return;
    const taken = files.map((file) => new ImportedFile(file, this.form, text));
    this.emptyFields();
    this.files.unshift(...taken);
    byId("reports").prepend(...taken.map(({ element }) => element));
    byId("reports-top").hidden = false;
    this.dialog.scrollTo(0, 0);
    await Promise.all(taken.map((file) => file.read()));
  },

  paste(text) {
    return this.take([pastedFile(text)], text);
  },

  emptyFields() {
    for (const field of foldedFields(this.form)) field.value = "";
    this.form.querySelector("details").open = false;
    showInForce(this.form);
  },

  clearReports() {
    for (const file of this.files.filter(({ isReading }) => !isReading)) {
      file.clear();
      file.element.remove();
    }
    this.files = this.files.filter(({ isReading }) => isReading);
    this.open();
    this.form.elements.text.focus();
  },

  async visit({ id, arrived }, article) {
    const place = await trying(call("arrive", { game: id, ...arrived }));
    if (!place || !this.dialog.open) return;
    this.dialog.close();
    const hasOthers = this.files.length > 1 || this.files[0]?.answer?.reports.length > 1;
    this.leftAt = hasOthers ? article : null;
    const position = place.line ? `:${place.line}@${place.at}` : "";
    location.hash = addressOf(id) + position;
  },

  /** On coming back to the list, go on with the reports. */
  resume() {
    const article = this.leftAt;
    if (!article) return;
    this.open();
    article.querySelector("button").focus();
  },
};

/** Import a game that is open from a file. */
async function storeFile(served) {
  const file = await trying(exportedFile({ ...served.looking(), format: "log" }));
  if (file) await importer.take([new File([file.blob], file.name)]);
}

Object.assign(BUTTONS, {
  "open-import": () => importer.open(),
  "choose-files": () => importer.form.elements.files.click(),
  "clear-reports": () => importer.clearReports(),
});

onSubmit(importer.form, () => {
  const { text, files } = importer.form.elements;
  if (!text.value.trim()) return void files.click();
  importer.paste(text.value);
  text.value = "";
});

importer.dialog.addEventListener("close", () => importer.dialog.open || importer.emptyFields());

importer.form.elements.files.addEventListener("change", ({ target }) => {
  if (target.files.length) importer.take([...target.files]);
  target.value = "";
});

/** A drop or a paste is an import, unless it is text for a field. Office adds a picture to text. */
function importFrom(event, transfer) {
  const [files, text] = [[...transfer.files], transfer.getData("text/plain")];
  const field = event.target.closest?.("input, textarea");
  const isTyping = field && text.trim() && !(files.length && field.closest("#import"));
  if (isTyping || !(files.length || text.trim())) return;
  event.preventDefault();
  if (files.length) importer.take(files);
  else importer.paste(text);
}

// A link that is dragged a little, by a slip of the hand, is no import.
let dragBeganHere = false;
addEventListener("dragstart", () => (dragBeganHere = true));
addEventListener("dragend", () => (dragBeganHere = false));
addEventListener("dragover", (event) => dragBeganHere || event.preventDefault());
addEventListener("drop", (event) => dragBeganHere || importFrom(event, event.dataTransfer));
addEventListener("paste", (event) => importFrom(event, event.clipboardData));
