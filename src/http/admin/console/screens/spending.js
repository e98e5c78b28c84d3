// What it costs: by day, person, agent and model.

import { drawn } from "../additions.js";
import { api } from "../api.js";
import { meter } from "../chart.js";
import { h } from "../dom.js";
import { compact, count, money, nameOf, plural, sum, tokensIn } from "../format.js";
import { card, empty, everyone, heading, pagedTable, person, stat, tabs } from "../widgets.js";
import { sharedCap, spendChart } from "./overview.js";

const GROUPS = { person: "By person", agent: "By agent", model: "By model" };

const cached = (row) => (tokensIn(row) ? `${Math.round((row.cache_read_tokens / tokensIn(row)) * 100)}%` : "–");

export async function spending({ query }) {
  const by = query.by ?? "person";
  const [overview, days, owner] = await Promise.all([
    api.get("overview"),
    api.get("usage", { person: query.person }),
    query.person && api.get(`people/${Number(query.person)}`),
  ]);
  const total = (name) => sum(days.items, (row) => row[name]);
  const theirs = ({ day }) => ({ day, cost_usd: days.items.find((row) => row.key === day)?.cost_usd ?? 0 });
  const daily = owner ? overview.spending.map(theirs) : overview.spending;
  const month = sum(daily, (row) => row.cost_usd);

  const name = (row) => (by === "person" ? person({ person_id: row.key, person_name: row.name }) : row.key || "Texts");
  const columns = [
    ["", name],
    ["Share", (row) => meter(row.cost_usd, total("cost_usd"), "blue"), "wide"],
    ["Calls", (row) => count(row.calls), "number"],
    ["Tokens in", (row) => compact(tokensIn(row)), "number"],
    ["Cached", cached, "number"],
    ["Tokens out", (row) => compact(row.output_tokens), "number"],
    ["SMS", (row) => count(row.sms_segments), "number"],
    ["Cost", (row) => h("b", money(row.cost_usd)), "number"],
  ];
  const rows = await pagedTable("usage", { by, person: query.person }, columns, empty("coin", "Nothing was used in these days"));
  const title = owner ? ["Spending of ", h("bdi", nameOf(owner))] : "Spending";
  return [
    heading(title, "The last 30 UTC days, at the prices in the price table.", everyone("spending", query)),
    h(
      "div.stats",
      stat("Today", money(daily.at(-1).cost_usd), owner ? `of ${money(owner.daily_cap_usd)} a day` : sharedCap(overview)),
      stat("30 days", money(month), `${money(month / daily.length)} a day`),
      stat("Model calls", count(total("calls")), plural(total("failed_calls"), "failure")),
      stat("SMS segments", count(total("sms_segments")), "sent"),
    ),
    card("By day", null, spendChart(daily)),
    card("Where it went", tabs("spending", query, "by", GROUPS), rows),
    await drawn("spendingCards", query),
  ];
}
