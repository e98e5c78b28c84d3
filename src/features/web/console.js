// The part of Spending that is about web searches.

import { api } from "../api.js";
import { h, link } from "../dom.js";
import { count, date, moment, money, sum } from "../format.js";
import { prose, section } from "../sections.js";
import { badge, empty, pagedTable, person, tabs } from "../widgets.js";

const VIEWS = { each: "Each search", person: "By person", day: "By day" };

const SEARCH_COLUMNS = [
  ["Person", person],
  ["Provider", (search) => prose(search.provider, " ", search.failed && badge("failed"), search.error && h("div", h("small", search.error))), "wide"],
  ["When", (search) => moment(search.created_at), "muted"],
  ["Cost", (search) => h("b", money(search.cost_usd)), "number"],
  ["", (search) => search.run_id && h("a", { href: link(`runs/${search.run_id}`) }, "Run"), "number"],
];

const totalColumns = (by) => [
  ["", (row) => (by === "day" ? date(row.key, "UTC") : person({ person_id: row.key, person_name: row.name })), "wide"],
  ["Searches", (row) => count(row.calls), "number"],
  ["Failed", (row) => count(row.failed_calls), "number"],
  ["Cost", (row) => h("b", money(row.cost_usd)), "number"],
];

function access({ enabled, search_provider }) {
  const setting = h("code", "WEB_ACCESS=false");
  if (!enabled) return ["The web is turned off by ", setting, "."];
  if (!search_provider) return ["Nothing can search. Set ", h("code", "SEARXNG_URL"), " or ", h("code", "BRAVE_API_KEY"), "."];
  return [`Searches go to ${search_provider}. `, setting, " turns off searches, links and the weather."];
}

export async function spendingCards(query) {
  const by = Object.hasOwn(VIEWS, query.searches) ? query.searches : "each";
  const usage = { agent: "web-search", person: query.person };
  const nothing = empty(null, "No searches");
  const [web, days, rows] = await Promise.all([
    api.get("web"),
    api.get("usage", usage),
    by === "each"
      ? pagedTable("searches", { person: query.person, limit: 10 }, SEARCH_COLUMNS, nothing)
      : pagedTable("usage", { ...usage, by }, totalColumns(by), nothing),
  ]);
  const [calls, cost] = ["calls", "cost_usd"].map((name) => sum(days.items, (day) => day[name]));
  const summary = h("p.padded.muted", `${count(calls)} in 30 days, for ${money(cost)}. They are part of the totals above. `, access(web));
  return section("searches", "Web searches", tabs("spending", query, "searches", VIEWS), summary, rows);
}
