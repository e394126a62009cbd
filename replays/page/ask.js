// The dialog that asks for a yes, a name or a note. Nothing that is typed in it is thrown away.

let asked = null; // the open question, with all that `ask` was given

const valueNow = (given) => (typeof given === "function" ? given() : given);

/**
 * Gives the text, or null if it was cancelled. With no `text`, it asks only yes or no.
 *
 * `store(text)` may give a reason why not, and then the dialog stays open. Until the text is
 * stored it is kept under the name `draft`, and offered again; `asked.began` is the text that it
 * started from. The `question`, `yes`, `aside` and `draft` may be functions, which are asked again
 * whenever the game changes.
 */
function ask(question, { text, yes = "Save", long = false, ...more } = {}) {
  const field = byId(long ? "long-answer" : "answer");
  for (const id of ["answer", "long-answer"]) byId(id).hidden = true;
  field.hidden = text === undefined;
  return new Promise((answered) => {
    asked?.answered(null);
    asked = { question, text: text ?? "", yes, field, answered, ...more };
    const draft = asked.draft && kept.read(draftKey(asked));
    asked.isResumed = Array.isArray(draft);
    asked.keptAs = asked.isResumed && draftKey(asked);
    [field.value, asked.began] = asked.isResumed ? draft : [asked.text, asked.text];
    drawQuestion();
    byId("asking").showModal();
    field.focus();
  });
}

const draftKey = ({ draft }) => `cardlog draft ${valueNow(draft)}`;

/** The rest of the name of each draft whose name has this start. */
function draftsUnder(start) {
  const key = draftKey({ draft: start });
  return kept.keys().flatMap((each) => (each.startsWith(key) ? [each.slice(key.length)] : []));
}

/** A dialog in which nothing was typed leaves another tab's draft alone. No draft is empty. */
function keepDraft(question, text = question.field.value) {
  if (!question.draft) return;
  if (question.keptAs) kept.write(question.keptAs, null);
  question.keptAs = text.trim() && text !== question.began && draftKey(question);
  if (question.keptAs) kept.write(question.keptAs, [text, question.began]);
}

function drawQuestion() {
  if (!asked) return;
  const resumed = asked.isResumed && "This is what you had typed, and not saved. ";
  byId("question").textContent = valueNow(asked.question);
  byId("yes").textContent = valueNow(asked.yes);
  fill("aside", resumed, valueNow(asked.aside));
  byId("refused").textContent = asked.refusal ?? "";
  byId("discard").hidden = !asked.isResumed;
}

async function answerQuestion() {
  const question = asked;
  if (!question || question.isStoring) return;
  const text = question.field.value.toWellFormed().trim();
  question.isStoring = true;
  try {
    question.refusal = await question.store?.(text);
  } finally {
    question.isStoring = false;
  }
  if (question.refusal) return question === asked ? drawQuestion() : say(question.refusal);
  keepDraft(question, question.began);
  question.answered(text);
  if (question !== asked) return;
  asked = null;
  byId("asking").close();
}

/** Close the dialog unanswered. */
function dropQuestion() {
  if (!asked) return;
  keepDraft(asked);
  asked.answered(null);
  asked = null;
  byId("asking").close();
}

byId("asking").addEventListener("input", () => keepDraft(asked));
// This event comes a little late, perhaps after the next question has opened.
byId("asking").addEventListener("close", ({ target }) => target.open || dropQuestion());
onSubmit(byId("asking"), answerQuestion);
byId("long-answer").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) answerQuestion();
});
byId("discard").addEventListener("click", () => {
  Object.assign(asked, { isResumed: false, began: asked.text }).field.value = asked.text;
  keepDraft(asked);
  drawQuestion();
  asked.field.focus();
});
