// Numbers and times in words. Times are on the operator's clock unless a zone is given.

import { h } from "./dom.js";

export const count = (number) => number.toLocaleString("en");
export const compact = (number) => number.toLocaleString("en", { notation: "compact" });
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);
export const sum = (rows, amount) => rows.reduce((total, row) => total + amount(row), 0);
export const tokensIn = (use) => use.input_tokens + use.cache_read_tokens + use.cache_write_tokens;
export const between = (start, end) => new Date(end) - new Date(start);

/** Finer than cents where cents would say too little. */
export function money(dollars) {
  if (dollars > 0 && dollars < 0.0001) return "<$0.0001";
  const digits = dollars > 0 && dollars < 0.1 ? 4 : 2;
  return dollars.toLocaleString("en", { style: "currency", currency: "USD", minimumFractionDigits: digits });
}

export function duration(milliseconds) {
  if (milliseconds == null) return "–";
  if (milliseconds === 0) return "0";
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 100_000) return `${Number((milliseconds / 1000).toFixed(1))} s`;
  return `${Math.round(milliseconds / 60_000)} min`;
}

const written = (time, options) => new Date(time).toLocaleString(undefined, options);
const CLOCK = { hour: "numeric", minute: "2-digit" };
const DATE = { day: "numeric", month: "short" };

export const clock = (time) => written(time, CLOCK);
export const date = (time, timeZone) => written(time, { ...DATE, timeZone });
export const day = (time) => written(time, { weekday: "long", ...DATE, year: "numeric" });
export const moment = (time, timeZone) => written(time, { weekday: "short", ...DATE, ...CLOCK, timeZone });

const UNITS = [["day", 86_400_000], ["hour", 3_600_000], ["minute", 60_000]];
const relative = new Intl.RelativeTimeFormat("en", { style: "short" });

/** "5 min. ago", with the exact time on hover. */
export function ago(time) {
  if (!time) return "never";
  const away = new Date(time) - Date.now();
  const [unit, size] = UNITS.find(([, size]) => Math.abs(away) >= size) ?? [];
  const words = unit ? relative.format(Math.round(away / size), unit) : away > 1000 ? "in a moment" : "just now";
  return h("time", { datetime: time, title: new Date(time).toLocaleString() }, words);
}

/** When a daily cap of `dollars` has room again. */
export const renewal = (dollars, time) => (dollars > 0 ? `renews ${moment(time)}` : "until the cap is raised");

/** What to call the person of a message, run, thread or reminder. */
export const who = (row) => row.person_name ?? row.address;
export const nameOf = (person) => person.name ?? person.addresses[0]?.address ?? `Person ${person.id}`;
