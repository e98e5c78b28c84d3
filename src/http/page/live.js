// Sends forms without leaving the page, and previews times. Every form also works without this.
const PREVIEW_DELAY_MS = 200;
const OFFLINE = "That could not be sent. Check your connection and try again.";

let queue = Promise.resolve();
let waiting = 0;
// Forms that were sent since the page was last drawn, and the answers' complaints.
const sent = new Set();
let stale;

function announce(words) {
  const line = Object.assign(document.createElement("p"), { textContent: words });
  document.querySelector("#receipt").replaceChildren(line);
}

// Swaps in a fresh page. A form that is half filled in stays, with the version it was drawn from.
function redraw(fresh) {
  const focused = document.activeElement;
  const main = document.adoptNode(fresh.querySelector("main") ?? fresh.body);
  const fault = main.querySelector("[autofocus]") ?? stale;
  if (stale && !main.querySelector("#stale")) main.querySelector("h1").after(stale);
  for (const form of document.querySelectorAll("form.edited")) {
    if (!sent.has(form)) main.querySelector(`#${CSS.escape(form.id)}`)?.replaceWith(form);
  }
  document.querySelector("main").replaceWith(main);
  document.querySelector("#receipt").replaceChildren(...(fresh.querySelector("#receipt")?.children ?? []));
  if (fault) fault.focus();
  else twinOf(focused)?.focus({ preventScroll: true });
  sent.clear();
  stale = undefined;
}

// The control that has taken this one's place, so that the keyboard does not start over.
function twinOf(control) {
  if (control.isConnected || !control.form) return control;
  return document.getElementById(control.form.id)?.elements[[...control.form.elements].indexOf(control)];
}

async function send(form, body) {
  try {
    const response = await fetch(location.href, { method: "POST", body });
    if (response.status >= 500) throw new Error(`the server answered ${response.status}`);
    const text = await response.text();
    if (response.status === 413) return announce(text);
    const fresh = new DOMParser().parseFromString(text, "text/html");
    sent.add(form);
    stale = fresh.querySelector("#stale") ?? stale;
    // Drawing an earlier answer would undo, for a moment, the ticks that are still on their way.
    if (waiting === 1) redraw(fresh);
  } catch {
    if (form.matches(".item")) form.reset();
    announce(OFFLINE);
  } finally {
    waiting -= 1;
    if (!sent.has(form)) form.ariaBusy = null;
  }
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  waiting += 1;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  queue = queue.then(() => send(form, body));
});

const submit = (form) => form.requestSubmit(form.querySelector("button"));

addEventListener("click", (event) => {
  if (event.target.type === "checkbox" && event.target.form.ariaBusy) event.preventDefault();
});

addEventListener("change", ({ target }) => target.type === "checkbox" && submit(target.form));

addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("textarea.line")) return;
  event.preventDefault();
  submit(event.target.form);
});

async function preview(field) {
  const { value, form } = field;
  const query = new URLSearchParams({ when: value });
  if (form.elements.entry) query.set("entry", form.elements.entry.value);
  const response = await fetch(`${location.pathname}/preview?${query}`).catch(() => undefined);
  const words = response?.ok || response?.status === 422 ? await response.text() : "";
  if (field.value !== value) return;
  const output = form.querySelector("output");
  output.textContent = words;
  output.classList.toggle("unread", !response?.ok);
}

let previewing;
addEventListener("input", ({ target }) => {
  if (target.type === "checkbox" || target.form.method !== "post") return;
  target.form.classList.add("edited");
  if (target.name !== "when") return;
  clearTimeout(previewing);
  previewing = setTimeout(preview, PREVIEW_DELAY_MS, target);
});
