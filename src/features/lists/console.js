// A person's lists, and whom they share them with.

import { api } from "../api.js";
import { ask, done, field } from "../dialogs.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { prose, removal, section, words } from "../sections.js";
import { badge, button, empty, pagedTable, person } from "../widgets.js";

export const belongings = ["Lists", "lists", [
  ["Item", (item) => words(item.text, item, item.ticked && badge("ticked")), "wide"],
  ["List", (item) => h("bdi", item.list), "muted"],
  ["", (item) => removal("Remove", item.text, () => api.delete(`lists/items/${item.id}`)), "number"],
]];

const ITEM_COLUMNS = [["Item", (item) => prose(h("bdi", item.text), " ", item.ticked && badge("ticked")), "wide"]];

async function showItems({ person_id, list }) {
  const items = await pagedTable("lists", { person: person_id, list }, ITEM_COLUMNS, empty(null, "No items"));
  const close = h("div.more", button("Close", () => dialog.close()));
  const dialog = h("dialog", { "aria-label": list, onclose: () => dialog.remove() }, h("h2", h("bdi", list)), items, close);
  document.body.append(dialog);
  dialog.showModal();
}

function endShare(list) {
  const options = list.members.map((member) => [member.person_id, member.person_name]);
  const leaver = field("Who leaves the list", "leaver", { options, hint: "They keep a copy. The others who can be texted are told." });
  ask("End a share", leaver, "End share", async (values) => {
    await api.delete(`named-lists/${list.id}/members/${values.leaver}`);
    done("They have left the list, and keep a copy.");
  }, "danger");
}

export async function personCards({ id }) {
  const own = (list) => list.members.find((member) => member.person_id === id);
  const others = (list) => list.members.filter((member) => member.person_id !== id);
  const actions = (list) => [
    others(list).length > 0 && button("End share", () => endShare(list), "quiet.danger"),
    button("Items", () => showItems(own(list)), "quiet.items"),
  ];
  const columns = [
    ["List", (list) => prose(h("bdi", own(list).list)), "wide"],
    ["Shared with", (list) => (others(list).length > 0 ? others(list).map((member) => h("div", person(member))) : h("span.muted", "Not shared"))],
    ["Open", (list) => count(list.open_items), "number"],
    ["Ticked", (list) => count(list.ticked_items), "number"],
    ["", actions, "number"],
  ];
  const rows = await pagedTable("named-lists", { person: id, limit: 10 }, columns);
  return rows.hasChildNodes() && section("sharing", "Lists and sharing", null, rows);
}
