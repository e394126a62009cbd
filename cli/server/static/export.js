// Games out: saving or copying the position that was on show when the dialog was opened.

async function exportedFile(wanted, signal = undefined) {
  const { file, content, caveats } = await call("export", wanted, signal);
  const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  return { name: file, blob: new Blob([bytes]), caveats };
}

const exporter = {
  dialog: byId("export"),
  form: byId("export").querySelector("form"),
  looking: null,
  offer: null, // the formats that this position allows
  chosen: "html",
  requests: new AbortController(), // closing the dialog drops them
  working: "",
  trouble: "",
  caveats: "",

  async open() {
    pause();
    this.requests.abort();
    const requests = new AbortController();
    Object.assign(this, { requests, looking: keeper.looking(), offer: null });
    this.update({ working: "", trouble: "", caveats: "" });
    fill("export-formats");
    const offer = await trying(call("formats", this.looking, requests.signal));
    if (!offer || keeper?.key !== this.looking.game) return;
    this.offer = offer;
    this.drawOffer();
    this.update();
    this.dialog.showModal();
    drawExported();
    this.form.querySelector("input:checked").focus();
  },

  get format() {
    const formats = this.offer?.formats ?? [];
    return formats.find(({ name }) => name === this.chosen) ?? formats[0];
  },

  drawOffer() {
    const { earliest, formats } = this.offer;
    const choice = ({ name, title, about }) => {
      const radio = make("input", { type: "radio", name: "format", value: name });
      radio.checked = name === this.format.name;
      return make("label", radio, make("b", title), make("small", about));
    };
    for (const group of unique(formats.map((format) => format.group))) {
      const choices = formats.filter((format) => format.group === group).map(choice);
      byId("export-formats").append(make("fieldset", make("legend", group), choices));
    }
    this.form.elements.start.value = earliest;
  },

  update(changes = {}) {
    const { form, format, working } = Object.assign(this, changes);
    byId("export-formats").disabled = Boolean(working);
    byId("export-start").hidden = !format?.moving;
    form.elements.start.disabled = Boolean(working) || !format?.moving;
    byId("copy-export").hidden = !format?.text;
    byId("copy-export").disabled = form.querySelector(".main").disabled = Boolean(working);
    form.querySelector(".close").textContent = working ? "Cancel" : "Close";
    form.querySelector(".working").textContent = working;
    form.querySelector(".trouble").textContent = this.trouble;
    byId("export-caveats").textContent = this.caveats;
  },

  /** `deliver` is handed the file's promise at once, within the click, and says what it did. */
  async write(deliver) {
    const [{ name, moving }, { signal }] = [this.format, this.requests];
    const wanted = { ...this.looking, format: name, ...(moving && filledIn(this.form, "start")) };
    const working = moving ? "Drawing each move\u2026" : "Writing\u2026";
    const file = exportedFile(wanted, signal);
    const delivery = deliver(file);
    this.update({ working, trouble: "", caveats: "" });
    const { answer: done, trouble = "" } = await outcomeOf(delivery);
    if (signal.aborted) return;
    const caveats = done ? (await file).caveats.map((text) => `${capital(text)}.`).join("\n") : "";
    if (done && !caveats) {
      this.dialog.close();
      say(done);
    }
    this.update({ working: "", trouble, caveats: caveats && `${done} ${caveats}` });
  },

  save() {
    return this.write(async (file) => {
      const { name, blob } = await file;
      download(name, blob);
      return `Saved ${name}.`;
    });
  },

  copy() {
    return this.write(async (file) => {
      if (await copyText(file.then(({ blob }) => blob.text()))) return "Copied.";
      throw new Trouble("The browser would not copy it. \u201cSave\u201d makes a file instead.");
    });
  },
};

function drawExported() {
  if (!exporter.dialog.open) return;
  const { line: id, step } = exporter.looking;
  const [line, at] = game.findAgain(id, game.steps[step]);
  Object.assign(exporter.looking, { line: line.id, step: pathTo(line.tip)[at].index });
  const where = at ? `, after move ${at}` : ", at the deal";
  fill("export-what", quoted(keeper.title), ", line ", quoted(line.name), where);
}

PANELS.push(drawExported);

Object.assign(BUTTONS, {
  "open-export": () => exporter.open(),
  "copy-export": () => exporter.copy(),
});

onSubmit(exporter.form, () => exporter.save());
byId("export-formats").addEventListener("change", ({ target }) =>
  exporter.update({ chosen: target.value, trouble: "", caveats: "" }),
);
// This event comes a little late, perhaps when the dialog is being opened again.
exporter.dialog.addEventListener("close", () => {
  if (exporter.offer && !exporter.dialog.open) exporter.requests.abort();
});
