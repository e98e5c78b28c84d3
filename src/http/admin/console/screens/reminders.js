// Everyone's reminders, with their times on each person's own clock.

import { api, once } from "../api.js";
import { ask, confirm, done, field } from "../dialogs.js";
import { h } from "../dom.js";
import { ago, capital, moment, nameOf } from "../format.js";
import { badge, button, card, empty, heading, pagedTable, person, tabs, untrusted } from "../widgets.js";

const STATES = { live: "Live", held: "Held", paused: "Paused", done: "Done" };
const KINDS = [["say", "Send the text as it is"], ["prompt", "Run the text as a request"]];
const WHEN = { placeholder: "tomorrow at 9am, or every Friday at 5", hint: "On the person's own clock." };

const due = (reminder) => moment(reminder.next_at, reminder.zone);

/** Without `owner`, the form offers the newest people. */
export async function createReminder(owner) {
  const people = owner ? [owner] : (await api.get("people", { limit: 200, blocked: false })).items;
  if (people.length === 0) throw new Error("Invite a person first.");
  const key = once();
  const fields = [
    field("For", "person_id", { options: people.map((person) => [person.id, nameOf(person)]) }),
    field("Text", "text", { required: true, autofocus: true }),
    field("When", "schedule", { required: true, ...WHEN }),
    field("Action", "kind", { options: KINDS }),
  ];
  ask("New reminder", fields, "Set reminder", async (values) => {
    const reminder = await api.post("reminders", { ...values, person_id: Number(values.person_id) }, key);
    done(`Set for ${due(reminder)}.`);
  });
}

function edit({ id, text, schedule, version }) {
  const fields = [
    field("Text", "text", { value: text, required: true, rows: 2 }),
    field("When", "schedule", { ...WHEN, hint: `Leave it empty to keep: ${schedule}` }),
  ];
  ask("Edit reminder", fields, "Save", async (values) => {
    // Text that is sent back becomes the operator's own, and would lose an untrusted mark.
    const change = { version, text: values.text === text ? null : values.text, schedule: values.schedule || null };
    done(`Next due ${due(await api.patch(`reminders/${id}`, change))}.`);
  });
}

function actions(reminder) {
  if (!["live", "held", "paused"].includes(reminder.state)) return null;
  const path = `reminders/${reminder.id}`;
  const act = (words, verb, outcome) => button(words, () => api.post(`${path}/${verb}`).then(() => done(outcome)), `quiet.${verb}`);
  const remove = () => confirm("Delete this reminder?", reminder.text, "Delete", () => api.delete(path).then(() => done("Deleted.")));
  return [
    reminder.state !== "held" && act("Run now", "run", "It is on its way."),
    reminder.state === "paused" ? act("Resume", "resume", "Resumed.") : act("Pause", "pause", "Paused."),
    button("Edit", () => edit(reminder), "quiet.edit"),
    button("Delete", remove, "quiet.danger"),
  ];
}

const what = (reminder) => [
  h("div.meta", h("bdi", reminder.text), reminder.kind === "prompt" && badge("prompt"), reminder.state === "held" && badge("held"), untrusted(reminder)),
  h("small", reminder.repeats ? capital(reminder.schedule) : "Once"),
];

export const REMINDER_COLUMNS = [
  ["Reminder", what, "wide"],
  ["Person", person],
  ["Due", (reminder) => [h("div", due(reminder)), h("small", ago(reminder.next_at), ` · ${reminder.zone}`)]],
  ["", actions, "number"],
];

export async function reminders({ query }) {
  const nothing = empty("bell", `No ${query.state ?? "live"} reminders`, "People set one by texting “remind me at 5 to call Sam”.");
  const create = button("New reminder", () => createReminder(), "primary");
  return [
    heading("Reminders", "Soonest first, on each person's own clock.", tabs("reminders", query, "state", STATES), create),
    card(null, null, await pagedTable("reminders", query, REMINDER_COLUMNS, nothing)),
  ];
}
