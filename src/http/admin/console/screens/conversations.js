// Threads, or the messages that a search found, beside one conversation.

import { api, watch } from "../api.js";
import { fate, transcript, whyLost, writeTo } from "../chat.js";
import { fill, h, link } from "../dom.js";
import { ago, who } from "../format.js";
import { avatar, badge, button, empty, everyone, heading, paged, search, tabs } from "../widgets.js";

const DELIVERY = { "": "All", failed: "Not delivered", pending: "Pending" };
const REFRESH_MILLISECONDS = 3000;

function entry(row, { href, isCurrent, time, words, mark, trouble }) {
  return h(
    "a.entry",
    { href, "aria-current": isCurrent && "true" },
    avatar(who(row), row.person_id),
    h("div", h("div.line", h("b", h("bdi", who(row))), mark, h("small", time && ago(time))), h("p", { dir: "auto" }, words), trouble && h("div.trouble.bad", trouble)),
  );
}

function threadList(id, query) {
  const item = (thread) =>
    entry(thread, {
      href: link(`conversations/${thread.id}`, { person: query.person }),
      isCurrent: String(thread.id) === id,
      time: thread.last_message_at,
      words: thread.last_message ?? "No messages yet",
      mark: thread.number > 0 && badge("", `@agent${thread.number}`),
    });
  const nothing = empty("chat", "No conversations yet", "One begins with a person's first text.");
  return paged("threads", { person: query.person }, (rows) => (rows.length > 0 ? rows.map(item) : nothing));
}

function messageList({ q, delivery, person, message: chosen }) {
  const item = (message) =>
    entry(message, {
      href: link(`conversations/${message.thread_id}`, { q, delivery, person, message: message.id }),
      isCurrent: String(message.id) === chosen,
      time: message.sent_at,
      words: message.body,
      mark: (delivery || whyLost(message)) && fate(message),
      trouble: whyLost(message),
    });
  const nothing = empty("search", "No message matches");
  return paged("messages", { q, delivery, person }, (rows) => (rows.length > 0 ? rows.map(item) : nothing));
}

/** The thread from its newest message back, or from `through` back. */
async function conversation(id, through, signal) {
  const thread = await api.get(`threads/${id}`);
  const [log, known] = [h("div.transcript"), new Map()];
  const read = async (cursor) => {
    const { items, next } = await api.get("messages", { thread: id, through, cursor });
    const changed = items.filter((message) => JSON.stringify(known.get(message.id)) !== JSON.stringify(message));
    for (const message of changed) known.set(message.id, message);
    return { next, isNews: changed.length > 0 };
  };
  let { next: earlier } = await read();
  const readEarlier = async () => {
    earlier = (await read(earlier)).next;
    draw();
  };
  const draw = () => {
    const messages = [...known.values()].sort((one, other) => one.id - other.id);
    fill(
      log,
      earlier && h("div.more", button("Show earlier", readEarlier, "small")),
      messages.length > 0 ? transcript(messages) : empty("chat", "No messages yet"),
      through && h("div.more", h("a.button.small", { href: link(`conversations/${id}`) }, "Show the newest")),
    );
    log.querySelector(`[data-id="${Number(through)}"]`)?.classList.add("found");
  };
  draw();
  watch(signal, REFRESH_MILLISECONDS, async () => void ((await read()).isNews && draw()));

  const about = [thread.person_name && thread.address, `@agent${thread.number}`, thread.agent, thread.safe && "safe mode", thread.closed && "closed"];
  const name = h("a", { href: link(`people/${thread.person_id}`) }, h("bdi", who(thread)));
  const write = button("Send a text", () => api.get(`people/${thread.person_id}`).then(writeTo));
  return [
    h("header", avatar(who(thread), thread.person_id), h("div", h("h2", name), h("small", about.filter(Boolean).join(" · "))), write),
    h("div.from-end", log),
  ];
}

export async function conversations({ id, query, signal }) {
  const { message, ...filters } = query;
  const choose = empty("chat", "Choose a conversation", "Each reply shows whether it arrived, and why it was said.");
  const [list, open] = await Promise.all([
    query.q || query.delivery ? messageList(query) : threadList(id, query),
    id ? conversation(id, message, signal) : choose,
  ]);
  const tools = [search("conversations", filters, "Words or a phone number"), tabs("conversations", filters, "delivery", DELIVERY)];
  return [
    heading("Conversations", null, everyone("conversations", query), tools),
    h(`div.card.split.${id ? "chosen" : ""}`, h("div.entries", list), h("section.conversation", open)),
  ];
}
