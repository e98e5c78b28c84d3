// A person's contacts and invitations.

import { api } from "../api.js";
import { h } from "../dom.js";
import { ago } from "../format.js";
import { ending, prose, section } from "../sections.js";
import { badge, pagedTable, person } from "../widgets.js";

function consent({ agreed, invited_at }) {
  if (agreed) return badge("active", "Agreed");
  return invited_at ? [badge("waiting", "Invited"), " ", h("small", ago(invited_at))] : badge("not agreed");
}

function removeContact({ person_id, person_name, name }) {
  const warning = [
    h("bdi", person_name), " will no longer have the contact ", h("bdi", name),
    ". Any invitation, reminders and shared lists that depend on it end.",
  ];
  return ending("Remove", "Remove this contact?", warning, () => api.post(`people/${person_id}/contacts/remove`, { name }));
}

const CONTACT_COLUMNS = [
  ["Named by", person],
  ["As", (row) => prose(h("bdi", row.name), row.relation && [", ", h("bdi", row.relation)], h("div", h("small", row.address))), "wide"],
  ["Who is", (row) => (row.contact_id ? person({ person_id: row.contact_id, person_name: row.contact_name }) : h("span.muted", "Nobody here"))],
  ["Consent", consent],
  ["", removeContact, "number"],
];

export async function personCards({ id }) {
  const rows = await pagedTable("contacts", { person: id, limit: 10 }, CONTACT_COLUMNS);
  return rows.hasChildNodes() && section("contacts", "Contacts and invitations", null, rows);
}
