// Stands between a generated page and the server. The page can ask for one thing: that its own
// state be saved. It never learns the link, and no message of its own is shown outside its frame.
const main = document.querySelector("main");
const status = document.querySelector("#status");
const notice = document.querySelector("#notice");
const STATE_URL = `${location.origin}${location.pathname}/state`;
const RETRY_MS = 3000;

let frame;
let state = main.dataset.state;
let revision = Number(main.dataset.revision);
let unsaved = false;
let saving = false;

function mount() {
  frame?.remove();
  frame = document.importNode(main.querySelector("template").content.firstElementChild);
  frame.name = state;
  main.append(frame);
}

function warn(words, action = "OK", then = undefined) {
  const [text, button] = notice.children;
  text.textContent = words;
  button.textContent = action;
  button.onclick = () => {
    notice.hidden = true;
    then?.();
  };
  notice.hidden = false;
}

function adopt(stored) {
  ({ state, revision } = stored);
  unsaved = false;
  mount();
}

// Sends the latest state once. Returns what the status line should say, or throws to try again.
async function send() {
  const body = new Blob([state], { type: "application/json" });
  const url = `${STATE_URL}?revision=${revision}`;
  // A request that may outlive its tab is limited to 64 KiB.
  const response = await fetch(url, { method: "PUT", body, keepalive: body.size < 65536 });
  if (response.ok) {
    revision = (await response.json()).revision;
    return "Saved";
  }
  if (response.status === 409) {
    adopt(await response.json());
    warn("This page was changed somewhere else. Here is the latest; please redo your last change.");
  } else if (response.status === 404) {
    warn("This link has expired, so nothing is being saved. Text me /pages for a new one.");
  } else if (response.status < 500) {
    warn(await response.text());
  } else {
    throw new Error(`the server answered ${response.status}`);
  }
  return "Not saved";
}

// One request at a time, so that saves arrive in order and a burst becomes two.
async function save() {
  unsaved = true;
  if (saving) return;
  saving = true;
  status.textContent = "Saving…";
  while (unsaved) {
    unsaved = false;
    try {
      const outcome = await send();
      if (!unsaved) status.textContent = outcome;
    } catch {
      unsaved = true;
      status.textContent = "Not saved yet, trying again…";
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
  saving = false;
}

addEventListener("message", ({ source, data }) => {
  if (source !== frame.contentWindow) return;
  if (data?.kind === "save" && typeof data.state === "string") {
    state = data.state;
    save();
  } else if (data?.kind === "link") {
    warn("Links are switched off on this page.");
  } else if (data?.kind === "error") {
    warn("Part of this page did not work. Text me what went wrong and I will fix it.");
  }
});

addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
  if (effectiveDirective === "frame-src") warn("This page tried to leave, and was stopped.", "Reopen", mount);
});

// A tab that was left open catches up before the person touches it.
document.addEventListener("visibilitychange", async () => {
  if (document.hidden || saving) return;
  const response = await fetch(STATE_URL).catch(() => undefined);
  const stored = response?.ok && (await response.json());
  if (stored && !saving && stored.revision > revision) adopt(stored);
});

addEventListener("beforeunload", (event) => saving && event.preventDefault());

mount();
