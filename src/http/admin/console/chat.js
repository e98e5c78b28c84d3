// Messages as bubbles. Each of ours says whether it arrived, and leads to why it was said.

import { api, once } from "./api.js";
import { ask, done, field } from "./dialogs.js";
import { h, link } from "./dom.js";
import { capital, clock, day, nameOf } from "./format.js";
import { badge, button, untrusted } from "./widgets.js";

const FATES = {
  inline: ["Replied", "Returned to the provider in the webhook's response"],
  waiting: ["Queued", "Not yet handed to the provider"],
  sending: ["Sending", "Handed to the provider, which has not answered"],
  sent: ["Sent", "The provider took it, and has not reported delivery"],
  delivered: ["Delivered", "The provider reported delivery"],
  failed: ["Not delivered", "Every try failed"],
};

export function fate({ delivery }) {
  const [words, title] = FATES[delivery] ?? [];
  return words && Object.assign(badge(delivery, words), { title });
}

export const resend = (id) =>
  button("Send again", () => api.post(`messages/${id}/resend`).then(() => done("Queued again.")), "small");

/** Why each part failed, and what was tried in its place. */
function troubles(message) {
  const trouble = (part) => {
    const heir = message.parts.find((other) => other.replaces === part.id);
    const said = part.provider_message && [" The provider said: ", h("q", part.provider_message)];
    return h(`p.trouble.${heir ? "" : "bad"}`, part.error, said, heir && ` Tried again to ${heir.address}.`);
  };
  return [message.parts.filter((part) => part.error).map(trouble), message.delivery === "failed" && resend(message.id)];
}

/** The words as the person got them, which is after formatting for their channel. */
export function wordsOf(message) {
  const firstTries = message.parts.filter((part) => part.replaces == null);
  return firstTries.length > 0 ? firstTries.map((part) => part.body).join("\n\n") : message.body;
}

export function bubble(message, { why = true } = {}) {
  const isOurs = message.kind !== "text";
  return h(
    `div.message.${isOurs ? "ours" : "theirs"}`,
    { "data-id": message.id },
    h("p.bubble", { dir: "auto" }, wordsOf(message)),
    h(
      "div.about",
      ["reminder", "notice"].includes(message.kind) && h("span", capital(message.kind)),
      h("time", { datetime: message.sent_at }, clock(message.sent_at)),
      untrusted(message),
      fate(message),
      why && message.run_id && h("a", { href: link(`runs/${message.run_id}`) }, isOurs ? "Why?" : "Run"),
    ),
    troubles(message),
  );
}

/** `messages` oldest first, with a line where each day begins. */
export function transcript(messages) {
  const isFirst = (message, index) => index === 0 || day(message.sent_at) !== day(messages[index - 1].sent_at);
  return messages.map((message, index) => [isFirst(message, index) && h("p.day", day(message.sent_at)), bubble(message)]);
}

export function writeTo(person) {
  const key = once();
  const options = person.addresses.map(({ address }) => [address, address]);
  const fields = [
    field("To", "address", { options }),
    field("Text", "text", { rows: 4, required: true, autofocus: true, hint: "Sent word for word, with no model." }),
  ];
  const send = (values) => api.post(`people/${person.id}/messages`, values, key).then(() => done("Queued."));
  ask(`Text ${nameOf(person)}`, fields, "Send", send);
}
