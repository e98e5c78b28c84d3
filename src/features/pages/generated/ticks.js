// Saves the checkboxes of a page that has no script of its own, by their labels.
(() => {
  const seen = new Map();
  const boxes = [...document.querySelectorAll("input[type=checkbox]")].map((box) => {
    const around = box.labels[0] ?? box.closest("li, tr, p") ?? box.parentElement;
    // Inside a closed <details>, `innerText` is empty.
    const label = (around.innerText || around.textContent).replace(/\s+/g, " ").trim().slice(0, 200);
    if (!box.labels.length) box.ariaLabel = label;
    seen.set(label, (seen.get(label) ?? 0) + 1);
    return { box, label: seen.get(label) > 1 ? `${label} (${seen.get(label)})` : label };
  });
  const labels = (checked) => boxes.filter(({ box }) => box.checked === checked).map(({ label }) => label);

  const { ticked, unticked } = loadState() ?? {};
  for (const { box, label } of boxes) {
    if (ticked?.includes?.(label)) box.checked = true;
    if (unticked?.includes?.(label)) box.checked = false;
    box.addEventListener("change", () => saveState({ ticked: labels(true), unticked: labels(false) }));
  }
})();
