// Everyone who may text.

import { api } from "../api.js";
import { ask, field, notify } from "../dialogs.js";
import { go, h, link } from "../dom.js";
import { ago, money, nameOf } from "../format.js";
import { button, card, empty, heading, pagedTable, person, search, tabs } from "../widgets.js";
import { ADDRESS, personScreen, standing } from "./person.js";

export const PEOPLE_COLUMNS = [
  ["Person", (row) => person({ person_id: row.id, person_name: nameOf(row) })],
  ["Addresses", (row) => row.addresses.map(({ address }) => address).join(", "), "wide.muted"],
  ["Zone", (row) => [row.zone, !row.zone_stated && h("span.muted", " (guessed)")]],
  ["Language", (row) => row.language],
  ["State", standing],
  ["Spent today", (row) => [money(row.spent_today_usd), h("span.muted", ` of ${money(row.daily_cap_usd)}`)], "number"],
  ["Last text", (row) => ago(row.addresses[0]?.last_heard_at), "number.muted"],
];

function invite() {
  const fields = [
    field("Address", "address", ADDRESS),
    field("Name", "name", { placeholder: "Optional" }),
    field("Time zone", "zone", { placeholder: "Optional: a city or an IANA name" }),
  ];
  ask("Invite a person", fields, "Invite", async ({ address, name, zone }) => {
    const [status, invited] = await api.create("people", { address, name: name || null, zone: zone || null });
    const may = invited.blocked ? "is blocked" : "can text Textaide";
    notify(status === 201 ? "They can now text Textaide." : `That address already belongs to ${nameOf(invited)}, who ${may}.`);
    go(link(`people/${invited.id}`));
  });
}

export async function people({ id, query }) {
  if (id) return personScreen(id);
  const nothing = query.q || query.capped
    ? empty("search", "Nobody matches")
    : empty("people", "Nobody yet", "Invite someone, or list their number in ", h("code", "ALLOWED_SENDERS"), ".");
  return [
    heading("People", null, search("people", query, "Name or address"), tabs("people", query, "capped", { "": "All", true: "Capped" }), button("Invite", invite, "primary")),
    card(null, null, await pagedTable("people", query, PEOPLE_COLUMNS, nothing)),
  ];
}
