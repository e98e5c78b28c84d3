// Saves the fields of a page that has no script of its own, by their labels.
(() => {
  const seen = new Map();
  const FIELDS = "textarea, select, input:not([type=hidden], [type=button], [type=submit], [type=reset], [type=file], [type=password])";
  const all = [...document.querySelectorAll(FIELDS)].map((field) => {
    const around = field.labels[0] ?? field.closest("li, tr, p") ?? field.parentElement;
    // Inside a closed <details>, `innerText` is empty.
    const words = (around.innerText || around.textContent).replace(/\s+/g, " ").trim().slice(0, 200);
    const isBox = ["checkbox", "radio"].includes(field.type);
    const label = (!isBox && !field.labels.length && (field.ariaLabel || field.placeholder || field.name)) || words;
    if (!field.labels.length) field.ariaLabel = label;
    seen.set(label, (seen.get(label) ?? 0) + 1);
    return { field, isBox, label: seen.get(label) > 1 ? `${label} (${seen.get(label)})` : label };
  });
  const labels = (checked) => all.filter(({ field, isBox }) => isBox && field.checked === checked).map(({ label }) => label);
  const entries = () => Object.fromEntries(all.filter(({ isBox }) => !isBox).map(({ field, label }) => [label, field.value]));

  const { ticked, unticked, entered } = loadState() ?? {};
  for (const { field, isBox, label } of all) {
    if (isBox && unticked?.includes?.(label)) field.checked = false;
    // After two first saves are merged a label may be in both, and the tick was the deliberate one.
    if (isBox && ticked?.includes?.(label)) field.checked = true;
    if (!isBox && typeof entered?.[label] === "string") field.value = entered[label];
    field.addEventListener("input", () => saveState({ ticked: labels(true), unticked: labels(false), entered: entries() }));
  }
})();
