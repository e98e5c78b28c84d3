// Drops the second half of a double click. By then the first may have moved a list or closed a
// dialog, and put somebody else's button under the pointer.

const MILLISECONDS = 500;
const PIXELS = 12;

/** The last click that counted: where it was, and until when another there does not. */
let last = null;

function judge(event) {
  const control = event.target.closest("button, a");
  // The keyboard's clicks have no count, and cannot miss.
  if (!control || event.detail === 0) return;
  const { clientX: x, clientY: y } = event;
  const isButton = control.matches("button");
  const isRepeat = last && Math.hypot(x - last.x, y - last.y) < PIXELS && (event.detail > 1 || performance.now() < last.until);
  if (isRepeat && (isButton || last.isButton)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    last = { x, y, isButton, until: performance.now() + MILLISECONDS };
  }
}

addEventListener("click", judge, { capture: true });
for (const edit of ["input", "change"]) addEventListener(edit, () => (last = null), { capture: true });

/** Keeps the last click's place dead until just after `drawing`, however slow the service is. */
export async function holdClicks(drawing) {
  const held = last ?? {};
  held.until = Infinity;
  await drawing.finally(() => (held.until = performance.now() + MILLISECONDS));
}
