// Keeps what was being typed while the operator signs in again: in memory, and off the page.

let kept = { inputs: [] };

const inputsOf = (frame) => [...frame.querySelectorAll("input[aria-label]")];

export function shelveDrafts(frame) {
  kept = { dialog: document.querySelector("dialog[open]"), inputs: inputsOf(frame) };
  // Removed and not closed, since closing is how a form is given up.
  kept.dialog?.remove();
}

export function restoreDrafts(frame) {
  const { dialog, inputs } = kept;
  kept = { inputs: [] };
  for (const input of inputsOf(frame)) input.value ||= inputs.find((it) => it.ariaLabel === input.ariaLabel)?.value ?? "";
  if (!dialog) return;
  dialog.removeAttribute("open");
  document.body.append(dialog);
  dialog.showModal();
}
