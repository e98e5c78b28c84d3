// A choice of one person among any number.

import { api } from "./api.js";
import { attempt, field } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { nameOf } from "./format.js";

const OFFERED = 50;

function option(person) {
  const address = person.name && person.addresses[0]?.address;
  return h("option", { value: person.id }, nameOf(person), address && ` (${address})`);
}

/** A search, and the people that it finds. They are the newest until something is typed. */
export async function personFields(label, name) {
  const [choice, hint] = [field(label, name, { options: [], required: true }), h("small")];
  const find = field("Find a person", null, { type: "search", placeholder: "Name or number" });
  const [input, select] = [find.querySelector("input"), choice.querySelector("select")];
  const offer = async () => {
    const q = input.value;
    // Nobody stays chosen from an earlier search while this one is under way.
    fill(select);
    const { items, next } = await api.get("people", { q, limit: OFFERED, blocked: false });
    if (q !== input.value) return;
    fill(select, items.map(option));
    fill(hint, items.length === 0 && "Nobody matches.", next && `These are the newest ${OFFERED}. Search to find others.`);
  };
  await offer();
  if (select.length === 0) throw new Error("Invite a person first.");
  choice.append(hint);
  input.addEventListener("input", () => attempt(offer));
  input.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  return [find, choice];
}
