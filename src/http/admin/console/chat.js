// Messages as bubbles. Each of ours says whether it arrived, and leads to why it was said.

import { api, once, pause } from "./api.js";
import { ask, done, field, notify } from "./dialogs.js";
import { h, link, refresh } from "./dom.js";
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
const [LOOKS, LOOK_MILLISECONDS] = [10, 1000];

export function fate({ delivery }) {
  const [words, title] = FATES[delivery] ?? [];
  return words && Object.assign(badge(delivery, words), { title });
}

/** Why a message was not delivered: what stopped its last try. */
export const whyLost = (message) => message.delivery === "failed" && message.parts.findLast((part) => part.error)?.error;

/** Says that a message is queued and, if it fails within moments, that too. `find` gives it once it exists. */
export function follow(words, find) {
  done(words);
  const look = async () => {
    for (let looks = 0; looks < LOOKS; looks++) {
      await pause(LOOK_MILLISECONDS);
      const message = await find();
      if (!message || ["waiting", "sending"].includes(message.delivery)) continue;
      if (message.delivery !== "failed") return;
      notify(`Not delivered. ${whyLost(message)}`, "bad");
      return refresh();
    }
  };
  // The conversation shows its fate in any case.
  look().catch(() => {});
}

const queued = (words, { id }) => follow(words, () => api.get(`messages/${id}`));

export const resend = (id) =>
  button("Send again", async () => queued("Queued again.", await api.post(`messages/${id}/resend`)), "small");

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
  const options = person.addresses.map(({ address, opted_out_at }) => [address, opted_out_at ? `${address} (opted out)` : address]);
  const fields = [
    field("To", "address", { options }),
    field("Text", "text", { rows: 4, required: true, autofocus: true, hint: "Sent word for word, with no model." }),
  ];
  const send = (values) => api.post(`people/${person.id}/messages`, values, key).then((message) => queued("Queued.", message));
  ask(`Text ${nameOf(person)}`, fields, "Send", send);
}
