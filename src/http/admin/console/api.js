// The admin API. A refusal is thrown as an Error with the problem's own words and status.

export const ROOT = new URL("../api/", import.meta.url);
/** The session cookie counts only together with this header, which no other site can send. */
export const CONSOLE_HEADER = { "Textaide-Console": "1" };

async function call(method, path, { query = {}, body, headers, signal, withStatus } = {}) {
  const url = new URL(path, ROOT);
  for (const [name, value] of Object.entries(query)) {
    if (value != null && value !== "") url.searchParams.set(name, value);
  }
  const response = await fetch(url, {
    method,
    signal,
    body: JSON.stringify(body),
    headers: { ...CONSOLE_HEADER, "Content-Type": "application/json", ...headers },
  }).catch((error) => {
    throw signal?.aborted ? error : new Error("Textaide is not answering.");
  });
  if (response.ok && withStatus) return [response.status, await response.json()];
  if (response.ok) return response.status === 204 ? null : response.json();
  if (response.status === 401) dispatchEvent(new Event("signed-out"));
  const problem = await response.json().catch(() => ({}));
  const error = new Error(problem.detail ?? `The service answered ${response.status}.`);
  throw Object.assign(error, { status: response.status });
}

export const api = {
  get: (path, query, signal) => call("GET", path, { query, signal }),
  post: (path, body, headers) => call("POST", path, { body, headers }),
  /** Gives [status, reply], for a route that tells a new row from one that was there. */
  create: (path, body) => call("POST", path, { body, withStatus: true }),
  patch: (path, body) => call("PATCH", path, { body }),
  delete: (path) => call("DELETE", path),
};

/** `crypto.randomUUID` is missing on plain HTTP. */
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Headers that make one form safe to submit again after a lost reply. */
export const once = () => ({ "Idempotency-Key": newId() });

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Calls `look` now and then while the tab is in view, until it gives false or `signal` aborts. */
export async function watch(signal, milliseconds, look) {
  for (;;) {
    await pause(milliseconds);
    if (signal.aborted) return;
    // A failed look leaves what is on screen, and the next one tries again.
    if (!document.hidden && (await look().catch(() => {})) === false) return;
  }
}
