// The frame, signing in, and the choice of a screen by the address after `#`.

import { added } from "./additions.js";
import { api, signOut, watch } from "./api.js";
import { holdClicks } from "./clicks.js";
import { field, form } from "./dialogs.js";
import { fill, h, icon, link } from "./dom.js";
import { restoreDrafts, shelveDrafts } from "./drafts.js";
import { conversations } from "./screens/conversations.js";
import { overview } from "./screens/overview.js";
import { people } from "./screens/people.js";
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
  ...Object.assign({}, ...added("screens")),
  people: ["People", "people", people],
  spending: ["Spending", "coin", spending],
  system: ["System", "system", system],
  simulator: ["Simulator", "phone", simulator],
};
const DOCS = "admin/docs";
const [CHECK_MILLISECONDS, ANSWER_MILLISECONDS] = [3000, 8000];

const frame = h("div");
const banner = h("p.banner", { role: "alert" });
document.body.append(banner, frame);
/** Aborted when its screen is left. */
let visit = new AbortController();

const brand = () => h("div.brand", h("img", { src: "admin/assets/icon.svg", alt: "" }), "Textaide");

function sidebar(current) {
  const item = ([name, [title, picture]]) =>
    h("a", { href: link(name), "aria-current": name === current && "page" }, icon(picture), h("span", title));
  const leave = button([icon("out"), h("span", "Sign out")], signOut, "sign-out");
  const screens = Object.entries(SCREENS).map(item);
  const docs = h("a.docs", { href: DOCS }, icon("code"), h("span", "API docs"));
  return h("aside.sidebar", brand(), h("nav", { "aria-label": "Screens" }, screens, docs, leave));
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

  let failure;
  watch(signal, CHECK_MILLISECONDS, async () => {
    await api.get("session", {}, AbortSignal.timeout(ANSWER_MILLISECONDS));
    if (failure?.isOutage && !signal.aborted) show();
  });
  const content = await screen({ id, query, signal }).catch((error) => {
    failure = error;
    return card(null, null, empty(picture, "This could not be shown", error.message));
  });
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
    if (!frame.querySelector(".sign-in")) restoreDrafts(frame);
  };
  const hint = ["It is ", h("code", "ADMIN_TOKEN"), ", or else the file ", h("code", "admin-token"), " in the data directory."];
  const token = field("Admin token", "token", { type: "password", required: true, autocomplete: "current-password", hint });
  document.title = "Sign in · Textaide";
  const ended = frame.hasChildNodes() && h("p.muted", "You are signed out. Sign in to go on where you left off.");
  shelveDrafts(frame);
  document.querySelector(".toast")?.remove();
  fill(frame, h("main.sign-in", brand(), ended, card(null, null, form(token, signIn, h("button.primary", "Sign in")))));
  frame.querySelector("input").focus();
}

addEventListener("hashchange", () => {
  document.querySelector("dialog")?.close();
  holdClicks(show()).then(() => scrollTo(0, 0));
});
addEventListener("refresh", () => holdClicks(show()));
addEventListener("trouble", ({ detail }) => {
  const words = detail ? `${detail} What you see may be out of date.` : "";
  if (banner.textContent !== words) banner.textContent = words;
});
addEventListener("signed-out", showSignIn);
show();
