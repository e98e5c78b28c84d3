// Forms in a dialog, and short notices.

import { h, refresh } from "./dom.js";

const NOTICE_MILLISECONDS = 6000;

export function notify(words, tone = "") {
  const notice = h(`div.toast.${tone}`, { role: tone ? "alert" : "status" }, words);
  document.querySelector(".toast")?.remove();
  document.body.append(notice);
  setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);
}

/** Runs `action`, and shows its error if it fails. */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    // The sign-in form has taken the screen's place.
    if (error.status !== 401) notify(error.message, "bad");
  }
}

/** Says that a change was made, and shows the screen as it now is. */
export function done(words) {
  notify(words);
  refresh();
}

/** A labelled input. With `options`, a list of [value, words], it is a choice. */
export function field(label, name, { hint, options, ...attributes } = {}) {
  const choices = options?.map(([value, words]) => h("option", { value }, words));
  const control = h(options ? "select" : attributes.rows ? "textarea" : "input", { name, ...attributes }, choices);
  if (attributes.value != null) control.value = attributes.value;
  return h("label.field", h("span", label), control, hint && h("small", hint));
}

/** The API names a field as `rate_limit`, and the operator knows it by its label. */
function byLabels(words, form) {
  const labelOf = (name) => form.elements.namedItem(name)?.labels?.[0]?.firstChild.textContent;
  return words.replace(/`(\w+)`/g, (whole, name) => (labelOf(name) ? `“${labelOf(name)}”` : whole));
}

/** Hands the values to `submit`. A refusal is shown in the form, which keeps what was typed. */
export function form(children, submit, ...buttons) {
  const refusal = h("p.refusal", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    const pressed = event.submitter ?? {};
    pressed.disabled = true;
    await submit(Object.fromEntries(new FormData(event.target))).catch((error) => {
      refusal.textContent = byLabels(error.message, event.target);
    });
    pressed.disabled = false;
  };
  return h("form.form", { onsubmit }, children, refusal, h("div.tools", buttons));
}

export function ask(title, children, verb, submit, style = "primary") {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, h("h2", title));
  const finish = async (values) => {
    await submit(values);
    dialog.close();
  };
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  dialog.append(form(children, finish, cancel, h(`button.${style}`, { type: "submit" }, verb)));
  document.body.append(dialog);
  dialog.showModal();
}

export const confirm = (title, warning, verb, action) => ask(title, h("p.muted", warning), verb, action, "danger");
