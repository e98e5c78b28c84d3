// What the parts of a page that features add are made of.

import { confirm, done } from "./dialogs.js";
import { h } from "./dom.js";
import { button, card, untrusted } from "./widgets.js";

/** A card with an id. */
export const section = (id, ...parts) => Object.assign(card(...parts), { id });

/** Text of any length, in as many lines as it needs. */
export const prose = (...parts) => h("div.prose", parts);

/** A row's text, with its badges. */
export const words = (text, row, ...marks) => h("div.meta", h("bdi", text), marks, untrusted(row));

/** A button in a row, which asks before it acts. */
export const removal = (verb, subject, action) =>
  button(verb, () => confirm(`${verb} this?`, subject, verb, () => action().then(() => done("Done."))), "quiet.danger");

/** As `removal`, but it shows the API's receipt. */
export function ending(verb, title, warning, request) {
  const act = async () => done((await request()).receipt);
  return button(verb, () => confirm(title, warning, verb, act), "quiet.danger");
}
