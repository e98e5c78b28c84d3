// The frame, signing in, and the choice of a screen by the address after `#`.

import { api } from "./api.js";
import { field, form } from "./dialogs.js";
import { fill, h, icon, link } from "./dom.js";
import { conversations } from "./screens/conversations.js";
import { overview } from "./screens/overview.js";
import { people } from "./screens/people.js";
import { reminders } from "./screens/reminders.js";
import { runs } from "./screens/runs.js";
import { simulator } from "./screens/simulator.js";
import { spending } from "./screens/spending.js";
import { system } from "./screens/system.js";
import { button, card, empty } from "./widgets.js";

/** Each screen is an async function from { id, query, signal } to what it shows. */
const SCREENS = {
  overview: ["Overview", "overview", overview],
  conversations: ["Conversations", "chat", conversations],
  runs: ["Runs", "runs", runs],
  reminders: ["Reminders", "bell", reminders],
  people: ["People", "people", people],
  spending: ["Spending", "coin", spending],
  system: ["System", "system", system],
  simulator: ["Simulator", "phone", simulator],
};
const DOCS = "admin/docs";

const frame = h("div");
document.body.append(frame);
/** Aborted when its screen is left. */
let visit = new AbortController();

const brand = () => h("div.brand", h("img", { src: "admin/assets/icon.svg", alt: "" }), "Textaide");

function sidebar(current) {
  const item = ([name, [title, picture]]) =>
    h("a", { href: link(name), "aria-current": name === current && "page" }, icon(picture), h("span", title));
  const signOut = button([icon("out"), h("span", "Sign out")], () => api.delete("session").then(showSignIn), "sign-out");
  const screens = Object.entries(SCREENS).map(item);
  const docs = h("a.docs", { href: DOCS }, icon("code"), h("span", "API docs"));
  return h("aside.sidebar", brand(), h("nav", { "aria-label": "Screens" }, screens, docs, signOut));
}

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const [path, search] = location.hash.slice(2).split("?");
  const [wanted, rest] = path.split("/");
  const name = Object.hasOwn(SCREENS, wanted) ? wanted : "overview";
  const [title, picture, screen] = SCREENS[name];
  // An id becomes part of an API path, which a link from elsewhere must not be able to steer.
  const id = rest?.match(/^[\w-]+$/)?.[0];
  const query = Object.fromEntries(new URLSearchParams(search));

  const content = await screen({ id, query, signal }).catch((error) =>
    card(null, null, empty(picture, "This could not be shown", error.message)),
  );
  if (signal.aborted) return;
  if (wanted === "docs") return location.replace(DOCS);
  document.title = `${title} · Textaide`;
  fill(frame, h("div.frame", sidebar(name), h(`main.${name}`, content)));
}

function showSignIn() {
  visit.abort();
  if (document.querySelector(".sign-in")) return;
  const signIn = async ({ token }) => {
    await api.post("session", undefined, { Authorization: `Bearer ${token.trim()}` }).catch((error) => {
      throw error.status === 401 ? new Error("That is not the admin token.") : error;
    });
    await show();
  };
  const hint = ["It is ", h("code", "ADMIN_TOKEN"), ", or else the file ", h("code", "admin-token"), " in the data directory."];
  const token = field("Admin token", "token", { type: "password", required: true, autocomplete: "current-password", hint });
  document.title = "Sign in · Textaide";
  document.querySelector("dialog")?.close();
  fill(frame, h("main.sign-in", brand(), card(null, null, form(token, signIn, h("button.primary", "Sign in")))));
  frame.querySelector("input").focus();
}

addEventListener("hashchange", () => {
  document.querySelector("dialog")?.close();
  show().then(() => scrollTo(0, 0));
});
addEventListener("refresh", show);
addEventListener("signed-out", showSignIn);
show();
