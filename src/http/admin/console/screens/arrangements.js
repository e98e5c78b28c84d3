// The parts of a person's page for their alerts, lists, contacts and language.

import { api } from "../api.js";
import { ask, confirm, done, field } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { ago, capital, count, moment } from "../format.js";
import { badge, button, card, empty, facts, pagedTable, person, untrusted } from "../widgets.js";

const limit = 10;
/** Each state of an alert, as [the state whose colour it takes, its words]. */
const STATES = {
  live: ["live"],
  failing: ["failed", "Failing"],
  disconnected: ["reconnect", "No account"],
  held: ["held"],
  stopped: ["stopped"],
};

/** Text of any length, in as many lines as it needs. */
export const prose = (...parts) => h("div.prose", parts);

/** A button in a row, which asks first and then shows the API's receipt. */
function ending(verb, title, warning, request) {
  const act = async () => done((await request()).receipt);
  return button(verb, () => confirm(title, warning, verb, act), "quiet.danger");
}

function failure({ account, needs_reconnect, reason, failed_at, paused_until }) {
  if (needs_reconnect) return h("div", h("small", h("bdi", account), " needs reconnecting."));
  const what = reason ? [" failed ", ago(failed_at), `: ${reason}.`] : " is paused.";
  return h("div", h("small", h("bdi", account), what, ` Next try after ${moment(paused_until)}.`));
}

const stop = ({ id, description }) =>
  ending("Stop", "Stop this?", [h("bdi", description), ". They are not told."], () => api.post(`alerts/${id}/stop`));

const ALERT_COLUMNS = [
  ["What", (alert) => prose(h("bdi", alert.description), " ", untrusted(alert), alert.failures.map(failure)), "wide"],
  ["State", (alert) => [badge(...STATES[alert.state]), " ", alert.opted_out && badge("opted out")]],
  ["Checked", (alert) => ago(alert.checked_at), "number.muted"],
  ["", (alert) => alert.state !== "stopped" && stop(alert), "number"],
];

async function alerts(id) {
  const list = (stopped) =>
    pagedTable("alerts", { person: id, stopped, limit }, ALERT_COLUMNS, empty(null, stopped ? "None has stopped" : "No alerts or watches"));
  const [box, tools] = [h("div"), h("div")];
  const show = async (stopped) => {
    fill(box, await list(stopped));
    fill(tools, button(stopped ? "Show running" : "Show stopped", () => show(!stopped), "small"));
  };
  await show(false);
  return card("Alerts and watches", tools, box);
}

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

function lists(id) {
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
  return pagedTable("named-lists", { person: id, limit }, columns);
}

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

async function language(id) {
  const path = `people/${id}/language`;
  const { locale, fixed, offered } = await api.get(path);
  const [code] = locale.split("-");
  const options = [["auto", "Follow what they write"], ...Object.entries(offered).map(([tag, name]) => [tag, capital(name)])];
  const change = () =>
    ask("Language", field("Write to them in", "language", { options, value: fixed ? code : "auto" }), "Save", async (values) => {
      const now = await api.patch(path, values);
      done(now.fixed ? `Fixed as ${now.locale}.` : "It now follows what they write.");
    });
  const standing = facts(["Written in", `${capital(offered[code] ?? code)} (${locale})`], ["Choice", fixed ? "Fixed" : "Follows what they write"]);
  return card("Language", button("Change", change, "small"), h("div.padded", standing));
}

const unlessEmpty = (title, rows) => rows.hasChildNodes() && card(title, null, rows);

export async function arrangements(id) {
  const sections = {
    alerts: alerts(id),
    sharing: lists(id).then((rows) => unlessEmpty("Lists and sharing", rows)),
    contacts: pagedTable("contacts", { person: id, limit }, CONTACT_COLUMNS).then((rows) => unlessEmpty("Contacts and invitations", rows)),
    language: language(id),
  };
  const named = async ([name, drawing]) => {
    const section = await drawing;
    if (section) section.id = name;
    return section;
  };
  return Promise.all(Object.entries(sections).map(named));
}
