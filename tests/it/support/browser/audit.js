// Lists what would make the current document hard to use on a phone, by keyboard or by ear.
const faults = [];
const root = document.documentElement;
const show = (element) => element.outerHTML.slice(0, 120);

if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");
if (!document.title.trim()) faults.push("the page has no title");

for (const control of document.querySelectorAll(
  "input:not([type=hidden]), select, textarea, button, summary, a[href], iframe",
)) {
  const names = [
    control.ariaLabel,
    control.title,
    ...[...(control.labels ?? []), ...(control.ariaLabelledByElements ?? [])].map((l) => l.textContent),
    control.matches("button, summary, a") && control.textContent,
    control.matches("[type=submit]") && control.value,
  ];
  if (!names.some((name) => name && name.trim())) faults.push(`no label: ${show(control)}`);
  if (control.tabIndex < 0) faults.push(`out of the keyboard's reach: ${show(control)}`);
}

const ids = [...document.querySelectorAll("[id]")].map((element) => element.getAttribute("id"));
for (const id of ids.filter((id, index) => ids.indexOf(id) !== index)) faults.push(`two of #${id}`);
return faults;
