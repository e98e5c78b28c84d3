// The admin API. A refusal is thrown as an Error with the problem's own words and status.

export const ROOT = new URL("../api/", import.meta.url);
/** The session cookie counts only together with this header, which no other site can send. */
export const CONSOLE_HEADER = { "Textaide-Console": "1" };
const PATIENCE_MILLISECONDS = 60_000;

/** A session is shared by all tabs, so each tells the others when it ends. */
const tabs = new BroadcastChannel("textaide");
const signedOut = () => dispatchEvent(new Event("signed-out"));
tabs.onmessage = signedOut;

function unanswered(method) {
  const doubt = method === "GET" ? "" : " This may or may not have been done.";
  return Object.assign(new Error(`Textaide is not answering.${doubt}`), { isOutage: true });
}

async function call(method, path, { query = {}, body, headers, signal, withStatus } = {}) {
  const url = new URL(path, ROOT);
  for (const [name, value] of Object.entries(query)) {
    if (value != null && value !== "") url.searchParams.set(name, value);
  }
  const lost = (error) => {
    throw signal?.aborted && error.name !== "TimeoutError" ? error : unanswered(method);
  };
  const response = await fetch(url, {
    method,
    signal: signal ?? AbortSignal.timeout(PATIENCE_MILLISECONDS),
    body: JSON.stringify(body),
    headers: { ...CONSOLE_HEADER, "Content-Type": "application/json", ...headers },
  }).catch(lost);
  const { ok, status } = response;
  if (ok) {
    const reply = status === 204 ? null : await response.json().catch(lost);
    return withStatus ? [status, reply] : reply;
  }
  if (status === 401) signedOut();
  const { detail } = await response.json().catch(() => ({}));
  // Textaide always gives a reason, so this is a proxy that cannot reach it.
  if (!detail && status >= 500) throw unanswered(method);
  const words = status === 401 ? "Your session ended before this was done. Try again." : detail;
  throw Object.assign(new Error(words ?? `The service answered ${status}.`), { status, isOutage: status === 503 });
}

export const api = {
  get: (path, query, signal) => call("GET", path, { query, signal }),
  post: (path, body, headers) => call("POST", path, { body, headers }),
  /** Gives [status, reply], for a route that tells a new row from one that was there. */
  create: (path, body) => call("POST", path, { body, withStatus: true }),
  patch: (path, body) => call("PATCH", path, { body }),
  delete: (path) => call("DELETE", path),
};

export async function signOut() {
  await api.delete("session");
  tabs.postMessage("signed-out");
  signedOut();
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Headers that make one form safe to submit again after a lost reply. */
export const once = () => ({ "Idempotency-Key": newId() });

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Why each watch that is failing last failed. */
const troubles = new Map();

function report(look, error) {
  if (error && error.status !== 401) troubles.set(look, error.message);
  else troubles.delete(look);
  dispatchEvent(new CustomEvent("trouble", { detail: [...troubles.values()][0] }));
}

/**
 * Calls `look` now and then while the tab is in view, until it gives false or `signal` aborts.
 * A failed look leaves what is on screen, which is marked as out of date until one succeeds.
 */
export async function watch(signal, milliseconds, look) {
  signal.addEventListener("abort", () => report(look));
  for (;;) {
    await pause(milliseconds);
    if (signal.aborted) return;
    if (document.hidden) continue;
    const { more, error } = await look().then((more) => ({ more }), (error) => ({ error }));
    report(look, !signal.aborted && error);
    if (more === false) return;
  }
}
