// Runs first inside the frame, and gives a generated page `loadState` and `saveState`.
// The page can undo all of this, so nothing here is a defence: the sandbox and its policy are.
(() => {
  const tell = (message) => parent.postMessage(message, "*");

  // The wrapper passes the state as the frame's name, which can be read at once and outlives a reload.
  window.loadState = () => JSON.parse(window.name);
  window.saveState = (value) => {
    const state = JSON.stringify(value) ?? "null";
    if (state === window.name) return;
    window.name = state;
    tell({ kind: "save", state });
  };

  // A frame with no origin has no storage, and models reach for it out of habit.
  const storage = {
    getItem: (key) => loadState()?.[key] ?? null,
    setItem: (key, value) => saveState({ ...loadState(), [key]: String(value) }),
    removeItem: (key) => saveState({ ...loadState(), [key]: undefined }),
    clear: () => saveState(null),
  };
  Object.defineProperty(window, "localStorage", { value: storage });

  // A blocked navigation would leave an empty frame, so the usual ones are not started.
  addEventListener("submit", (event) => {
    if (event.target.method !== "dialog") event.preventDefault();
  });
  addEventListener("click", (event) => {
    const target = event.target.closest?.("a[href]")?.getAttribute("href");
    if (target === undefined || event.defaultPrevented || target.startsWith("#")) return;
    event.preventDefault();
    // The policy forbids these as addresses, so their code is run here.
    const code = /^javascript:(.*)/is.exec(target)?.[1];
    if (code === undefined) tell({ kind: "link" });
    else (0, eval)(code);
  });
  addEventListener("input", ({ target }) => target.matches?.(":read-write") && tell({ kind: "typing" }));
  addEventListener("error", () => tell({ kind: "error" }));
})();
