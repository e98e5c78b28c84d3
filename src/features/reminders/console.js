// Everyone's reminders, with their times on each person's own clock.

import { api, once } from "../api.js";
import { follow } from "../chat.js";
import { ask, confirm, done, field } from "../dialogs.js";
import { h } from "../dom.js";
import { ago, capital, moment, nameOf } from "../format.js";
import { personFields } from "../picker.js";
import { badge, button, card, empty, everyone, heading, pagedTable, person, tabs, untrusted } from "../widgets.js";

const STATES = { "": "Live", held: "Held", paused: "Paused", done: "Done" };
const KINDS = [["say", "Send the text as it is"], ["prompt", "Run the text as a request"]];
const WHEN = { placeholder: "tomorrow at 9am, or every Friday at 5", hint: "On the person's own clock." };

const due = (reminder) => moment(reminder.next_at, reminder.zone);

/** What will become of a reminder as it now is. `live` is for when it will simply go out. */
function outlook(reminder, live) {
  if (reminder.state === "paused") return "Saved. It stays paused.";
  if (reminder.state === "held") return "Saved, but it is held while its person or its sender may not text.";
  const warning = reminder.opted_out ? ` It will not arrive while ${reminder.address} is opted out.` : "";
  return `${live} ${due(reminder)}.${warning}`;
}

/** Without `owner`, the form asks whose it is. */
async function createReminder(owner) {
  const key = once();
  const fields = [
    owner ? field("For", "person_id", { options: [[owner.id, nameOf(owner)]] }) : await personFields("For", "person_id"),
    field("Text", "text", { required: true, autofocus: true }),
    field("When", "schedule", { required: true, ...WHEN }),
    field("Action", "kind", { options: KINDS }),
  ];
  ask("New reminder", fields, "Set reminder", async (values) => {
    const reminder = await api.post("reminders", { ...values, person_id: Number(values.person_id) }, key);
    done(outlook(reminder, "Set for"));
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
    done(outlook(await api.patch(`reminders/${id}`, change), "Next due"));
  });
}

/** The scheduler writes the text a moment later, so it is known by being newer than the last. */
async function runNow({ id, person_id, kind }) {
  const newest = async () => (await api.get("messages", { person: person_id, kind: "reminder", limit: 1 })).items[0];
  const before = await newest();
  await api.post(`reminders/${id}/run`);
  const words = "Queued to run now.";
  if (kind === "prompt") return done(words);
  follow(words, () => newest().then((message) => message?.id !== before?.id && message));
}

function actions(reminder) {
  if (!["live", "held", "paused"].includes(reminder.state)) return null;
  const path = `reminders/${reminder.id}`;
  const act = (words, verb, outcome) => button(words, () => api.post(`${path}/${verb}`).then((now) => done(outcome(now))), `quiet.${verb}`);
  const remove = () => confirm("Delete this reminder?", reminder.text, "Delete", () => api.delete(path).then(() => done("Deleted.")));
  return [
    reminder.state !== "held" && button("Run now", () => runNow(reminder), "quiet.run"),
    reminder.state === "paused" ? act("Resume", "resume", (now) => outlook(now, "Resumed. Next due")) : act("Pause", "pause", () => "Paused."),
    button("Edit", () => edit(reminder), "quiet.edit"),
    button("Delete", remove, "quiet.danger"),
  ];
}

const what = (reminder) => [
  h("div.meta", h("bdi", reminder.text), reminder.kind === "prompt" && badge("prompt"), reminder.opted_out && badge("opted out"), untrusted(reminder)),
  h("small", reminder.repeats ? capital(reminder.schedule) : "Once"),
];

/** Only a live reminder is due at any time. */
const when = (reminder) =>
  reminder.state === "live" ? [h("div", due(reminder)), h("small", ago(reminder.next_at), ` · ${reminder.zone}`)] : badge(reminder.state);

const REMINDER_COLUMNS = [
  ["Reminder", what, "wide"],
  ["Person", person],
  ["Due", when],
  ["", actions, "number"],
];

async function reminders({ query }) {
  const nothing = empty("bell", `No ${query.state || "live"} reminders`, "People set one by texting “remind me at 5 to call Sam”.");
  const create = button("New reminder", () => createReminder(), "primary");
  return [
    heading("Reminders", "Soonest first, on each person's own clock.", everyone("reminders", query), tabs("reminders", query, "state", STATES), create),
    card(null, null, await pagedTable("reminders", query, REMINDER_COLUMNS, nothing)),
  ];
}

export const screens = { reminders: ["Reminders", "bell", reminders] };

export async function firstCards(owner) {
  const columns = REMINDER_COLUMNS.filter(([title]) => title !== "Person");
  const [live, paused] = await Promise.all([
    pagedTable("reminders", { person: owner.id, limit: 10 }, columns, empty(null, "No live reminders")),
    pagedTable("reminders", { person: owner.id, state: "paused", limit: 10 }, columns),
  ]);
  return [
    card("Reminders", button("New", () => createReminder(owner), "small"), live),
    paused.hasChildNodes() && card("Paused reminders", null, paused),
  ];
}
