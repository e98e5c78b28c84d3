// The language in which a person is written to.

import { api } from "../api.js";
import { ask, done, field } from "../dialogs.js";
import { h } from "../dom.js";
import { capital } from "../format.js";
import { section } from "../sections.js";
import { button, facts } from "../widgets.js";

export async function personCards({ id }) {
  const path = `people/${id}/language`;
  const { locale, fixed, offered } = await api.get(path);
  const [code] = locale.split("-");
  const options = [["auto", "Follow what they write"], ...Object.entries(offered).map(([tag, name]) => [tag, capital(name)])];
  const change = () =>
    ask("Language", field("Write to them in", "language", { options, value: fixed ? code : "auto" }), "Save", async (values) => {
      const now = await api.patch(path, values);
      done(now.fixed ? `Fixed as ${now.locale}.` : "It now follows what they write.");
    });
  const standing = facts(["Written in", `${capital(offered[code] ?? code)} (${locale})`], ["Choice", fixed ? "Fixed" : "Follows what they write"]);
  return section("language", "Language", button("Change", change, "small"), h("div.padded", standing));
}
