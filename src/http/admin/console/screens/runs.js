// The list of runs, and one run with its timeline.

import { api, watch } from "../api.js";
import { bubble } from "../chat.js";
import { confirm, done, notify } from "../dialogs.js";
import { fill, go, h, link } from "../dom.js";
import { ago, between, capital, count, duration, moment, money, sum } from "../format.js";
import { story, timeline, timelineLegend, verbatim } from "../timeline.js";
import { badge, button, card, empty, everyone, heading, pagedTable, person, stat, tabs, untrusted } from "../widgets.js";

const STATES = { "": "All", open: "Open", done: "Done", failed: "Failed", cancelled: "Cancelled" };
const REFRESH_MILLISECONDS = 1000;
/** In characters. The heading may cut a longer request short. */
const SHORT_REQUEST = 50;

export const took = (run) => duration(run.finished_at && between(run.created_at, run.finished_at));

function handledBy(run) {
  if (run.steps.length === 0 && run.state !== "done") return "–";
  if (run.steps.length === 0) return run.model_calls > 0 ? "Direct answer" : "Code";
  return [...new Set(run.steps.map((step) => step.agent.replace(/-agent$/, "")))].map(capital).join(", ");
}

const COLUMNS = [
  ["Request", (run) => h("a.plain", { href: link(`runs/${run.id}`) }, h("bdi", run.request || "(empty)")), "wide"],
  ["Person", person],
  ["State", (run) => badge(run.state)],
  ["Handled by", handledBy, "muted"],
  ["Time", took, "number"],
  ["Cost", (run) => money(run.cost_usd), "number"],
  ["Started", (run) => ago(run.created_at), "number.muted"],
];

export function retryButton(id, style) {
  const start = async (search = "") => {
    const run = await api.post(`runs/${id}/retry${search}`);
    notify("Started again.");
    go(link(`runs/${run.id}`));
  };
  const retry = () =>
    start().catch((error) => {
      if (!error.message.includes("`force`")) throw error;
      const warning = "This run changed something before it ended. A retry could do that twice.";
      confirm("Retry all the same?", warning, "Retry", () => start("?force=true"));
    });
  return button("Retry", retry, style);
}

function tools(run) {
  const cancel = () => api.post(`runs/${run.id}/cancel`).then(() => done("Cancelled."));
  const last = run.messages.at(-1)?.id;
  return [
    h("a.button", { href: link(`conversations/${run.thread_id}`, { message: last }) }, "Conversation"),
    run.state === "open" && button("Cancel run", cancel, "danger"),
    run.retried_as && h("a.button", { href: link(`runs/${run.retried_as}`) }, "See the retry"),
    ["failed", "cancelled"].includes(run.state) && !run.retried_as && retryButton(run.id, "primary"),
  ];
}

function figures(run) {
  const models = sum(run.calls, (call) => call.cost_usd);
  const segments = sum(run.messages.flatMap((message) => message.parts), (part) => part.segments);
  const cached = sum(run.calls, (call) => call.cache_read_tokens);
  const standing = run.receipts.filter((receipt) => !receipt.undone).length;
  return h(
    "div.stats",
    stat("Time", took(run), run.attempts > 1 ? `in ${run.attempts} attempts` : "from text to answer"),
    stat("Cost", money(run.cost_usd), segments > 0 ? `${money(models)} on models, ${segments} SMS` : "on models"),
    stat("Tokens", count(run.input_tokens + run.output_tokens), `${count(run.output_tokens)} out, ${count(cached)} from the cache`),
    stat("Changes", count(run.receipts.length), standing < run.receipts.length ? `${run.receipts.length - standing} undone` : "with a receipt"),
  );
}

function details(run) {
  const receipt = ({ text, undone }) => h("li", h("bdi", text), undone && badge("undone"));
  const about = [badge(run.state), untrusted(run), person(run), h("span", `${capital(run.kind)}, ${moment(run.created_at)}`)];
  const context = run.context ? verbatim(run.context.trim()) : h("p.muted", "Nothing: no agent ran, or the journal has expired.");
  return [
    heading(h("bdi.clamp", run.request || "(empty)"), h("span.meta", about), tools(run)),
    figures(run),
    card(["Timeline", h("span.muted", story(run))], timelineLegend(), timeline(run)),
    h(
      "div.pair",
      card("Messages", null, h("div.transcript", run.messages.map((message) => bubble(message, { why: false })))),
      h(
        "div.stack",
        run.request.length > SHORT_REQUEST && card("Request", null, h("p.padded.whole", { dir: "auto" }, run.request)),
        run.receipts.length > 0 && card("Receipts", null, h("ul.receipts", run.receipts.map(receipt))),
        card("What the agents were told", null, h("div.padded", context)),
      ),
    ),
  ];
}

/** Follows the run until it has ended and its messages have gone. Rows that are open stay open. */
async function one(id, signal) {
  const box = h("div.stack");
  const draw = async () => {
    const run = await api.get(`runs/${id}`);
    const opened = new Set([...box.querySelectorAll("details[open]")].map((row) => row.dataset.key));
    for (const row of fill(box, details(run)).querySelectorAll("details")) row.open = opened.has(row.dataset.key);
    return run.state === "open" || run.messages.some(({ delivery }) => ["waiting", "sending"].includes(delivery));
  };
  if (await draw()) watch(signal, REFRESH_MILLISECONDS, draw);
  return box;
}

export async function runs({ id, query, signal }) {
  if (id) return one(id, signal);
  const nothing = empty("runs", query.state ? `No ${query.state} runs` : "No runs yet", "Each text, and each scheduled prompt, starts a run.");
  return [
    heading("Runs", "Open one to see why it said what it said.", everyone("runs", query), tabs("runs", query, "state", STATES)),
    card(null, null, await pagedTable("runs", query, COLUMNS, nothing)),
  ];
}
