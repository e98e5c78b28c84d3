// A phone on the local channel. Its texts take the same inbox, queue and outbox as real ones.

import { api, newId, pause } from "../api.js";
import { wordsOf } from "../chat.js";
import { attempt } from "../dialogs.js";
import { fill, go, h, icon, link } from "../dom.js";
import { money } from "../format.js";
import { story, timeline } from "../timeline.js";
import { card, empty, heading } from "../widgets.js";
import { took } from "./runs.js";

const IDEAS = ["remind me in 10 seconds to stretch", "What can you do?", "/help"];
const LINKS = /(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)])/;
/** Seconds to wait for a reply: briefly while a run is open, so that its timeline moves. */
const [WAIT_BUSY, WAIT_IDLE] = [1, 20];
const RETRY_MILLISECONDS = 2000;

/** As on a phone, links open. The service has already broken any that outsiders wrote. */
const linked = (text) =>
  text.split(LINKS).map((piece, index) => (index % 2 ? h("a", { href: piece, target: "_blank", rel: "noopener noreferrer" }, piece) : piece));

function bubble(message) {
  const isMine = message.kind === "text";
  return h(`div.message.${isMine ? "ours" : "theirs"}`, h("p.bubble", { dir: "auto" }, isMine ? message.body : linked(wordsOf(message))));
}

function inspector(run) {
  if (!run) return card(null, null, empty("runs", "Send a text", "What Textaide does with it shows here, step by step."));
  const summary = h("p.padded.muted", story(run), run.finished_at && ` It took ${took(run)} and cost ${money(run.cost_usd)}.`);
  return card("The last run", h("a", { href: link(`runs/${run.id}`) }, "Open"), summary, timeline(run));
}

/** Keeps the two panes in step with what the service holds for `local:name`. */
class Handset {
  log = h("div.transcript", { role: "log" });
  side = h("div.inspector");
  #looks = 0;

  constructor(name) {
    this.address = `local:${name}`;
    this.path = `local/${encodeURIComponent(name)}/texts`;
  }

  async open() {
    let cursor;
    do {
      const { items, next } = await api.get("people", { q: this.address, limit: 200, cursor });
      this.person = items.find(({ addresses }) => addresses.some(({ address }) => address === this.address))?.id;
      cursor = next;
    } while (cursor && !this.person);
    await this.draw();
  }

  async send(text) {
    this.person = (await api.post(this.path, { id: newId(), text })).person_id;
    await this.draw();
    this.waiting?.abort();
  }

  async draw() {
    const look = ++this.#looks;
    const list = async (path, limit) => (this.person ? (await api.get(path, { person: this.person, limit })).items : []);
    const [messages, [last]] = await Promise.all([list("messages", 100), list("runs", 1)]);
    const run = last && (await api.get(`runs/${last.id}`));
    if (look !== this.#looks) return;
    this.isBusy = run?.state === "open";
    const idea = (text) => h("button.idea", { type: "button", onclick: () => attempt(() => this.send(text)) }, text);
    const typing = this.isBusy && h("div.message.theirs", h("p.bubble.typing", { "aria-label": "Typing" }, h("i"), h("i"), h("i")));
    fill(this.log, messages.length > 0 ? messages.reverse().map(bubble) : IDEAS.map(idea), typing);
    fill(this.side, inspector(run));
  }

  /** Collects replies, which is what marks them as delivered. */
  async listen(signal) {
    signal.addEventListener("abort", () => this.waiting.abort());
    for (let after = 0; !signal.aborted; ) {
      const { signal: woken } = (this.waiting = new AbortController());
      try {
        const { items, next } = await api.get(this.path, { after, wait: this.isBusy ? WAIT_BUSY : WAIT_IDLE }, woken);
        if (items.length > 0 || this.isBusy) await this.draw();
        after = next;
      } catch {
        if (!woken.aborted) await pause(RETRY_MILLISECONDS);
      }
    }
  }
}

export async function simulator({ query, signal }) {
  const name = (query.as ?? "simulator").toLowerCase();
  const handset = new Handset(name);
  await handset.open();
  handset.listen(signal);

  const input = h("input", { name: "text", placeholder: "Text message", "aria-label": "Text message", autocomplete: "off", autofocus: true });
  const onsubmit = (event) => {
    event.preventDefault();
    const text = input.value;
    if (!text.trim()) return;
    input.value = "";
    attempt(() => handset.send(text).catch((error) => {
      input.value ||= text;
      throw error;
    }));
  };
  const onchange = (event) => go(link("simulator", { as: event.target.value.trim() }));
  const sender = h("label.sender", "Texting as local:", h("input", { value: name, maxlength: 64, onchange }));
  const phone = h(
    "div.phone",
    h("header", h("img", { src: "admin/assets/icon.svg", alt: "" }), "Textaide"),
    h("div.from-end", handset.log),
    h("form", { onsubmit }, input, h("button.primary", { "aria-label": "Send" }, icon("send"))),
  );
  return [heading("Simulator", "Real runs and real model costs, with no phone number.", sender), h("div.bench", phone, handset.side)];
}
