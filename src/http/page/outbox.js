// Every change on every page goes through here. It gets an id, waits in the browser's storage until
// the server has answered, and is sent again until then. The server applies each id once.
window.Outbox = class {
  static PATIENCE_MS = 6000;
  static LONGEST_PAUSE_MS = 5000;

  /** Those that are not confirmed, oldest first. */
  changes = [];
  /** Whether the last attempt failed. */
  isStuck = false;
  #prefix = `change:${document.body.dataset.page}:`;
  #handlers;
  #isSending = false;
  #isClosed = false;
  #added = 0;

  /**
   * `send(change, signal)` returns the server's answer, or throws to be called again.
   * `settled(change, answer)` follows once the change has left the outbox.
   * `changed()` is called whenever what is unsaved may look different.
   */
  constructor(handlers) {
    this.#handlers = handlers;
    const keys = this.#stored((storage) => Object.keys(storage)) ?? [];
    const found = keys.filter((key) => key.startsWith(this.#prefix)).map((key) => this.#read(key));
    this.changes = found.filter(Boolean).sort((one, other) => one.at - other.at);
    addEventListener("beforeunload", (event) => {
      if (this.changes.some(({ id }) => !this.#read(this.#prefix + id))) event.preventDefault();
    });
  }

  add(body) {
    // `randomUUID` is missing where a page is not served over HTTPS.
    const id = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    const change = { id, at: Math.max(Date.now(), (this.changes.at(-1)?.at ?? 0) + 1), body };
    this.changes.push(change);
    this.#added += 1;
    this.store(change);
    this.flush();
  }

  /** The newest change, if no tab has begun to send it, so that it may still be altered. */
  get unsent() {
    const last = this.changes.at(-1);
    const stored = last && this.#read(this.#prefix + last.id);
    return stored && !stored.wasTried ? last : undefined;
  }

  store(change) {
    this.#stored((storage) => storage.setItem(this.#prefix + change.id, JSON.stringify(change)));
  }

  /** Stops for good. What is unsaved stays stored, for the page's next link. */
  close() {
    this.#isClosed = true;
  }

  /** Sends one change at a time, so that they arrive in order. */
  async flush() {
    this.#handlers.changed();
    if (this.#isSending) return;
    this.#isSending = true;
    for (let failures = 0; this.changes.length && !this.#isClosed; this.#handlers.changed()) {
      const [change] = this.changes;
      let answer;
      try {
        // The tab that made it may have altered it since this one read it.
        Object.assign(change, this.#read(this.#prefix + change.id), { wasTried: true });
        this.store(change);
        // A connection that is slow, and not dead, gets longer each time.
        answer = await this.#handlers.send(change, AbortSignal.timeout(Outbox.PATIENCE_MS * Math.min(failures + 1, 5)));
      } catch {
        this.isStuck = true;
        this.#handlers.changed();
        await Outbox.pause(Math.min(250 * 2 ** failures++, Outbox.LONGEST_PAUSE_MS));
        continue;
      }
      [failures, this.isStuck] = [0, false];
      this.changes.shift();
      this.#stored((storage) => storage.removeItem(this.#prefix + change.id));
      this.#handlers.settled(change, answer);
    }
    this.#isSending = false;
  }

  /** Asks for news at `url` while the page is on screen and nothing is unsaved. */
  async watch(url, everyMs, onNews, firstMs = everyMs) {
    let tag;
    await Outbox.pause(firstMs);
    for (; !this.#isClosed; await Outbox.pause(everyMs)) {
      if (document.hidden || this.changes.length) continue;
      const added = this.#added;
      try {
        const headers = tag ? { "if-none-match": tag } : {};
        const response = await fetch(url, { headers, signal: AbortSignal.timeout(2 * Outbox.PATIENCE_MS + everyMs) });
        const text = await response.text();
        // News from before a change would take that change off the screen.
        if (added !== this.#added || ![200, 404].includes(response.status)) continue;
        onNews({ status: response.status, text });
        tag = response.headers.get("etag");
      } catch {
        // The next round asks again.
      }
    }
  }

  /** Ends early when the connection or the person comes back. */
  static pause(ms) {
    const waiting = new AbortController();
    return new Promise((resume) => {
      setTimeout(resume, ms);
      addEventListener("online", resume, { signal: waiting.signal });
      document.addEventListener("visibilitychange", resume, { signal: waiting.signal });
    }).finally(() => waiting.abort());
  }

  #read(key) {
    return this.#stored((storage) => JSON.parse(storage.getItem(key)));
  }

  // Storage may be full or switched off. Changes then wait in memory, and leaving the page asks first.
  #stored(use) {
    try {
      return use(localStorage);
    } catch {
      return undefined;
    }
  }
};
