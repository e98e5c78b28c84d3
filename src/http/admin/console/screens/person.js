// One person: their limits, their addresses, and all that is kept for them.

import { added, drawn } from "../additions.js";
import { api } from "../api.js";
import { writeTo } from "../chat.js";
import { ask, confirm, done, field, notify } from "../dialogs.js";
import { go, h, link } from "../dom.js";
import { ago, count, day, money, nameOf, plural, renewal, sum } from "../format.js";
import { removal, words } from "../sections.js";
import { badge, button, card, heading, pagedTable, stat, table } from "../widgets.js";

export const ADDRESS = {
  required: true,
  placeholder: "+12125550100",
  hint: "A number with its country code, whatsapp:+… or telegram:ID.",
};

function capped({ cap_reached, daily_cap_usd, cap_renews_at }) {
  const isOwn = cap_reached === "person";
  const cap = isOwn ? `Capped at ${money(daily_cap_usd)}` : "Shared cap reached";
  return h("span.capped", badge("capped", cap), h("small", renewal(isOwn ? daily_cap_usd : Infinity, cap_renews_at)));
}

export function standing(person) {
  if (person.blocked) return badge("blocked");
  if (person.held) return badge("held");
  if (person.addresses.every((address) => address.opted_out_at)) return badge("opted out");
  return person.cap_reached ? capped(person) : badge("active");
}

function edit(person) {
  const byDefault = { type: "number", placeholder: "The service's default" };
  const fields = [
    field("Name", "name", { value: person.name }),
    field("Time zone", "zone", { value: person.zone, required: true }),
    field("Daily budget, in dollars", "daily_budget_usd", { ...byDefault, value: person.daily_budget_usd, min: 0, step: "any" }),
    field("Texts a minute", "rate_limit", { ...byDefault, value: person.rate_limit, min: 1 }),
  ];
  ask(`Edit ${nameOf(person)}`, fields, "Save", async ({ name, zone, daily_budget_usd: budget, rate_limit: rate }) => {
    const number = (typed) => (typed === "" ? null : Number(typed));
    const wanted = { name: name.trim() || null, zone, daily_budget_usd: number(budget), rate_limit: number(rate) };
    const changed = Object.entries(wanted).filter(([key, value]) => value !== person[key]);
    await api.patch(`people/${person.id}`, Object.fromEntries(changed));
    done("Saved.");
  });
}

/** A number is one address on SMS and WhatsApp, so removing either removes both. */
function goesWith(address) {
  const number = address.replace(/^whatsapp:/, "");
  return number.startsWith("+") ? [number, `whatsapp:${number}`] : [address];
}

function addresses(person) {
  const path = `people/${person.id}/addresses`;
  const add = () => ask("Add an address", field("Address", "address", ADDRESS), "Add", (values) => api.post(path, values).then(() => done("Added.")));
  const remove = ({ address }) => {
    const going = goesWith(address);
    const staying = person.addresses.map((it) => it.address).filter((it) => !going.includes(it));
    const what = going.length > 1 ? `The number goes on SMS and on WhatsApp: ${going.join(" and ")}.` : `${address} goes.`;
    const warning = `${what} Reminders and other texts will go to ${staying.join(" or ")} instead.`;
    return staying.length > 0 && removal("Remove", warning, () => api.delete(`${path}/${encodeURIComponent(address)}`));
  };
  const columns = [
    ["Address", (row) => h("div.meta", row.address, row.invited && badge("invited"), row.opted_out_at && badge("opted out")), "wide"],
    ["Last text", (row) => ago(row.last_heard_at), "muted"],
    ["", remove, "number"],
  ];
  return card("Addresses", button("Add", add, "small"), table(columns, person.addresses));
}

const APPROVALS = ["Approvals", "approvals", [
  ["Asked", (approval) => words(approval.summary, approval), "wide"],
  ["State", (approval) => badge(approval.state), "number"],
]];

async function belonging(id, [title, path, columns]) {
  const rows = await pagedTable(path, { person: id, limit: 10 }, columns);
  return rows.hasChildNodes() && card(title, null, rows);
}

function wholeData(person) {
  const path = `people/${person.id}`;
  const download = async () => {
    const file = new Blob([JSON.stringify(await api.get(`${path}/export`), null, 1)], { type: "application/json" });
    h("a", { href: URL.createObjectURL(file), download: `textaide-person-${person.id}.json` }).click();
  };
  const erase = () =>
    confirm(`Erase ${nameOf(person)}?`, "Their messages, reminders, memory and accounts go for good.", "Erase", async () => {
      await api.delete(path);
      notify("Erased.");
      go(link("people"));
    });
  const block = async () => {
    const { blocked, held } = await api.patch(path, { blocked: !person.blocked });
    done(blocked ? "Blocked." : held ? "Unblocked, but they may not text until they are invited." : "Unblocked.");
  };
  const tools = [button("Export", download), button(person.blocked ? "Unblock" : "Block", block, "block"), button("Erase", erase, "danger")];
  const about = h("p.muted", "Blocking ignores their texts and keeps their data. Erasing cannot be undone.");
  return h("section.card.welcome", h("div", h("strong", "Their data"), about), h("div.tools", tools));
}

export async function personScreen(id) {
  const [person, usage] = await Promise.all([api.get(`people/${id}`), api.get("usage", { person: id })]);
  const [firstCards, belongings, cards] = await Promise.all([
    drawn("firstCards", person),
    Promise.all([...added("belongings"), APPROVALS].map((kind) => belonging(id, kind))),
    drawn("personCards", person),
  ]);
  const total = (name) => sum(usage.items, (row) => row[name]);
  const budget = `of ${person.daily_budget_usd == null ? "the default" : "their"} ${money(person.daily_cap_usd)} a day`;
  const tools = [
    h("a.button", { href: link("conversations", { person: id }) }, "Conversations"),
    h("a.button", { href: link("runs", { person: id }) }, "Runs"),
    button("Edit", () => edit(person), "edit"),
    button("Send a text", () => writeTo(person), "primary"),
  ];
  return [
    heading(h("bdi", nameOf(person)), h("span.meta", standing(person), `${person.zone} · since ${day(person.created_at)}`), tools),
    h(
      "div.stats",
      stat("Spent today", money(person.spent_today_usd), budget, { tone: person.cap_reached === "person" ? "bad" : "" }),
      stat("Spent in 30 days", money(total("cost_usd")), "models and SMS", { href: link("spending", { person: id }) }),
      stat("Model calls", count(total("calls")), `and ${plural(total("sms_segments"), "SMS segment")}`),
      stat("Rate limit", person.rate_limit ?? "Default", "texts a minute"),
    ),
    firstCards,
    h("div.pair", addresses(person), belongings),
    cards,
    wholeData(person),
  ];
}
