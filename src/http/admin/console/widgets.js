// The pieces that screens are made of.

import { api } from "./api.js";
import { attempt } from "./dialogs.js";
import { fill, go, h, icon, link } from "./dom.js";
import { capital, who } from "./format.js";

const TONES = {
  good: ["done", "delivered", "live", "connected", "approved", "changed", "active"],
  busy: ["open", "running", "sending", "connecting", "held"],
  warn: ["paused", "waiting", "asked", "retrying", "untrusted", "opted out", "reconnect", "capped", "incomplete"],
  bad: ["failed", "refused", "blocked", "misconfigured", "broken"],
};

export function badge(state, words = capital(state)) {
  const tone = Object.keys(TONES).find((tone) => TONES[tone].includes(state)) ?? "";
  return h(`span.badge.${tone}`, words);
}

export const untrusted = (row) => row.untrusted && badge("untrusted");

export function heading(title, detail, ...tools) {
  return h("header.heading", h("div", h("h1", title), detail && h("p.muted", detail)), h("div.tools", tools));
}

export const card = (title, tools, ...body) =>
  h("section.card", title && h("header", h("h2", title), h("div.tools", tools)), body);

export function empty(picture, title, ...advice) {
  return h("div.empty", picture && icon(picture), h("strong", title), advice.length > 0 && h("p", advice));
}

/** A figure with its name. With `href`, it leads to what is behind it. */
export function stat(name, value, detail, { href, tone = "" } = {}) {
  const parts = [h("span.muted", name), h(`strong.${tone}`, value), h("small", detail)];
  return h(href ? "a.card.stat" : "div.card.stat", { href }, parts);
}

export function avatar(name, id) {
  const letter = /^\p{L}/u.test(name) ? [...name.replace(/^\w+:\+?/, "")][0] : name.slice(-2);
  return h(`span.avatar.hue-${id % 5}`, { "aria-hidden": "true" }, letter?.toUpperCase());
}

export const person = (row) =>
  h("a.person", { href: link(`people/${row.person_id}`) }, avatar(who(row), row.person_id), h("bdi", who(row)));

/** A choice between `options`, kept under `name` in the screen's address. */
export function tabs(path, query, name, options) {
  const chosen = query[name] ?? Object.keys(options)[0];
  const tab = ([value, words]) =>
    h("a", { href: link(path, { ...query, [name]: value }), "aria-current": value === chosen && "true" }, words);
  return h("nav.tabs", { "aria-label": capital(name) }, Object.entries(options).map(tab));
}

/** The way out of a screen that shows only one person's rows. */
export const everyone = (path, query) => query.person && h("a.button", { href: link(path) }, "Show everyone");

export function search(path, query, label) {
  const input = h("input", { type: "search", value: query.q, placeholder: label, "aria-label": label });
  const onsubmit = (event) => {
    event.preventDefault();
    go(link(path, { ...query, q: input.value.trim() }));
  };
  return h("form.search", { role: "search", onsubmit }, icon("search"), input);
}

/** A button that waits for `action`, and shows its error if it fails. */
export function button(words, action, style = "") {
  const onclick = async (event) => {
    const pressed = event.currentTarget;
    pressed.disabled = true;
    await attempt(action);
    pressed.disabled = false;
  };
  return h(`button.${style}`, { type: "button", onclick }, words);
}

/** Each column is [title, what to show for a row, a class]. */
export function table(columns, rows, nothing) {
  if (rows.length === 0) return nothing;
  const head = h("tr", columns.map(([title, , style = ""]) => h(`th.${style}`, title)));
  const line = (row) => h("tr", columns.map(([title, cell, style = ""]) => h(`td.${style}`, { "data-title": title || null }, cell(row))));
  return h("div.scroll", h("table", h("thead", head), h("tbody", rows.map(line))));
}

/** How many rows of each list on this screen were asked for, so that a change does not fold it up. */
const depths = new Map();
addEventListener("hashchange", () => depths.clear());

/** The list at `path` as `draw` shows it, with a button for as long as there is more. */
export async function paged(path, query, draw) {
  const [box, rows, key, screen] = [h("div.paged"), [], link(path, query), location.hash];
  let next;
  // A search reads only so far at a time, and its page may be empty though there is more.
  const readTo = async (least) => {
    do {
      const page = await api.get(path, { ...query, cursor: next });
      rows.push(...page.items);
      next = page.next;
    } while (next && rows.length < least && location.hash === screen);
    fill(box, draw(rows), next && h("div.more", button("Show more", more)));
  };
  const more = () => readTo(depths.set(key, rows.length + 1).get(key));
  await readTo(depths.get(key) ?? 1);
  return box;
}

export const pagedTable = (path, query, columns, nothing) =>
  paged(path, query, (rows) => table(columns, rows, nothing));

/** Each entry is [name, value]. Those with no value are left out. */
export const facts = (...entries) =>
  h("dl.facts", entries.filter(([, value]) => value).map(([name, value]) => [h("dt", name), h("dd", value)]));
