// A person's alerts and watches.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { ago, moment } from "../format.js";
import { ending, prose, section } from "../sections.js";
import { badge, button, empty, pagedTable, untrusted } from "../widgets.js";

const limit = 10;
/** Each state of an alert, as [the state whose colour it takes, its words]. */
const STATES = {
  live: ["live"],
  failing: ["failed", "Failing"],
  disconnected: ["reconnect", "No account"],
  held: ["held"],
  stopped: ["stopped"],
};

function failure({ account, needs_reconnect, reason, failed_at, paused_until }) {
  if (needs_reconnect) return h("div", h("small", h("bdi", account), " needs reconnecting."));
  const what = reason ? [" failed ", ago(failed_at), `: ${reason}.`] : " is paused.";
  return h("div", h("small", h("bdi", account), what, ` Next try after ${moment(paused_until)}.`));
}

const stop = ({ id, description }) =>
  ending("Stop", "Stop this?", [h("bdi", description), ". They are not told."], () => api.post(`alerts/${id}/stop`));

const ALERT_COLUMNS = [
  ["What", (alert) => prose(h("bdi", alert.description), " ", untrusted(alert), alert.failures.map(failure)), "wide"],
  ["State", (alert) => [badge(...STATES[alert.state]), " ", alert.opted_out && badge("opted out")]],
  ["Checked", (alert) => ago(alert.checked_at), "number.muted"],
  ["", (alert) => alert.state !== "stopped" && stop(alert), "number"],
];

export async function personCards({ id }) {
  const list = (stopped) =>
    pagedTable("alerts", { person: id, stopped, limit }, ALERT_COLUMNS, empty(null, stopped ? "None has stopped" : "No alerts or watches"));
  const [box, tools] = [h("div"), h("div")];
  const show = async (stopped) => {
    fill(box, await list(stopped));
    fill(tools, button(stopped ? "Show running" : "Show stopped", () => show(!stopped), "small"));
  };
  await show(false);
  return section("alerts", "Alerts and watches", tools, box);
}
