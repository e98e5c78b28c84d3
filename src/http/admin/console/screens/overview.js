// Texts, latency, failures and spend, and below them whatever needs the operator.

import { api, watch } from "../api.js";
import { chart, legend } from "../chart.js";
import { fill, h, link } from "../dom.js";
import { clock, compact, count, date, duration, moment, money, plural, renewal, sum } from "../format.js";
import { card, heading, stat, table, tabs } from "../widgets.js";
import { PEOPLE_COLUMNS } from "./people.js";
import { DEAD_JOB_COLUMNS } from "./system.js";

const RANGES = { day: "24 hours", week: "7 days", month: "30 days" };
const REFRESH_MILLISECONDS = 15_000;

const series = (name, colour, field) => ({ name, colour, value: (row) => row[field] });
const TEXTS = [series("Received", "teal", "received"), series("Sent", "mint", "sent")];
const LATENCY = [series("Median", "blue", "p50_ms"), series("95th percentile", "violet", "p95_ms")];
const FAILURES = [series("Failed runs", "red", "failed_runs"), series("Lost texts", "amber", "lost_texts")];

export function spendChart(spending) {
  const named = (row) => date(row.day, "UTC");
  const spent = [series("Spent", "blue", "cost_usd")];
  return chart({ rows: spending, series: spent, tick: named, title: named, show: money, least: 0.2, nothing: "Nothing spent" });
}

/** How today stands against the cap that everyone shares. */
export const sharedCap = ({ daily_cap_usd, cap_reached, cap_renews_at }) =>
  `of a ${money(daily_cap_usd)} daily cap${cap_reached ? `: reached, ${renewal(daily_cap_usd, cap_renews_at)}` : ""}`;

function figures(data) {
  const { total, spending } = data;
  const failures = total.failed_runs + total.lost_texts;
  const today = spending.at(-1).cost_usd;
  const failed = `${plural(total.failed_runs, "run")} failed, ${plural(total.lost_texts, "text")} lost`;
  const slowest = total.p95_ms ? `95% within ${duration(total.p95_ms)}` : "No answers yet";
  return h(
    "div.stats",
    stat("Texts received", count(total.received), `${count(total.sent)} sent`, { href: link("conversations") }),
    stat("Median answer", duration(total.p50_ms), slowest, { href: link("runs") }),
    stat("Failures", count(failures), failed, { href: link("system"), tone: failures > 0 ? "bad" : "" }),
    stat("Spent today", money(today), sharedCap(data), { href: link("spending"), tone: data.cap_reached ? "bad" : "" }),
  );
}

function charts({ periods, spending }, range) {
  const utcDate = (row) => date(row.start, "UTC");
  const tick = { day: (row) => clock(row.start), week: (row) => date(row.start), month: utcDate }[range];
  const title = range === "month" ? utcDate : (row) => moment(row.start);
  const plot = (name, series, options) =>
    card(name, legend(series), chart({ rows: periods, series, tick, title, show: compact, least: 4, ...options }));
  const month = h("span.muted", `${money(sum(spending, (row) => row.cost_usd))} in 30 days`);
  return h(
    "div.pair",
    plot("Texts", TEXTS, { nothing: "No texts yet" }),
    plot("Time to answer", LATENCY, { lines: true, show: duration, least: 100, nothing: "No answers yet" }),
    plot("Failures", FAILURES, { nothing: "Nothing failed" }),
    card("Spend", month, spendChart(spending)),
  );
}

function welcome() {
  const start = [h("a.button.primary", { href: link("simulator") }, "Open the simulator"), h("a.button", { href: link("people") }, "Invite someone")];
  const words = h("div", h("strong", "Nobody has texted yet"), h("p.muted", "Try Textaide here in the browser. It needs no phone number."));
  return h("section.card.welcome", words, h("div.tools", start));
}

export async function overview({ query, signal }) {
  const range = query.range ?? "day";
  const box = h("div.stack");
  const draw = async () => {
    const [data, dead, capped] = await Promise.all([
      api.get("overview", { range }),
      api.get("queue/dead", { limit: 5 }),
      api.get("people", { capped: true, limit: 5 }),
    ]);
    const { people, live_reminders, open_runs, queued_jobs } = data.now;
    const present = [
      people === 1 ? "1 person" : `${count(people)} people`,
      plural(live_reminders, "live reminder"),
      plural(open_runs, "open run"),
      plural(queued_jobs, "queued job"),
    ];
    const all = (path, query) => h("a", { href: link(path, query) }, "See all");
    fill(
      box,
      heading("Overview", present.join(" · "), tabs("overview", query, "range", RANGES)),
      people === 0 && welcome(),
      figures(data),
      capped.items.length > 0 && card("At their daily cap", all("people", { capped: true }), table(PEOPLE_COLUMNS, capped.items)),
      charts(data, range),
      dead.items.length > 0 && card("Needs attention", all("system"), table(DEAD_JOB_COLUMNS, dead.items)),
    );
  };
  await draw();
  watch(signal, REFRESH_MILLISECONDS, draw);
  return box;
}
