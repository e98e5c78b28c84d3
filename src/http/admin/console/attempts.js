// What a model call sent and got back, request by request. It is loaded when its row is opened.

import { api } from "./api.js";
import { readRequest, readResponse } from "./bodies.js";
import { fill, h } from "./dom.js";
import { capital, duration, plural } from "./format.js";
import { facts } from "./widgets.js";

const FORGOTTEN = "The request is gone. A person's requests are all deleted when a fact of theirs is forgotten or replaced, or when someone they may quote is erased.";
const NOT_KEPT = "No request is kept. It is past its retention, older than this version, or a search that used no model.";

export const verbatim = (text) => text && h("pre", { dir: "auto" }, text);

const labelled = (passages) => facts(...passages.map(([label, text]) => [capital(String(label)), verbatim(text)]));

function attempt({ model, request, status, response, problem, milliseconds }, key, title) {
  const fold = (name, content) => h("details", { "data-key": `${key}/${name}` }, h("summary", name), content);
  const body = (name, passages, text) => (passages.length > 0 ? [labelled(passages), fold(name, verbatim(text))] : verbatim(text));
  const { passages, tools } = readRequest(request);
  return h(
    "section",
    h("p", h("b", title), " ", h("span.muted", `${model}, ${status ? `HTTP ${status}` : "no response"}, ${duration(milliseconds)}`)),
    problem && facts(["Problem", verbatim(capital(problem))]),
    body("Exact request", passages, request),
    tools.length > 0 && fold(plural(tools.length, "tool"), facts(...tools.map(([name, text]) => [h("code", name), verbatim(text)]))),
    response && [h("p", h("b", "What came back")), body("Exact response", readResponse(response), response)],
  );
}

/** Gives the box, and what fills it. An open run is redrawn each second, so a box on screen is reused. */
export function attemptsOf(run, call) {
  const box = document.querySelector(`.attempts[data-call="${call.id}"]`) ?? h("div.attempts", { "data-call": call.id });
  const load = async () => {
    if (box.dataset.asked) return;
    box.dataset.asked = "yes";
    try {
      const { attempts, forgotten } = await api.get(`runs/${run.id}/calls/${call.id}`);
      const title = (index) => (attempts.length > 1 ? `What was sent, attempt ${index + 1} of ${attempts.length}` : "What was sent");
      const each = attempts.map((it, index) => attempt(it, `${call.id}/${index}`, title(index)));
      fill(box, each.length > 0 ? each : h("p.muted", forgotten ? FORGOTTEN : NOT_KEPT));
    } catch (error) {
      delete box.dataset.asked;
      fill(box, h("p.muted", error.message));
    }
  };
  return [box, load];
}
