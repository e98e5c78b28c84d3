// A run on one time axis: a row for each step, model call and tool call. Each opens to its details.

import { attemptsOf, verbatim } from "./attempts.js";
import { indent } from "./bodies.js";
import { ceiling, legend } from "./chart.js";
import { h } from "./dom.js";
import { between, count, duration, money, plural, sum, tokensIn } from "./format.js";
import { badge, facts, untrusted } from "./widgets.js";

const STAGES = { classify: "Classify", plan: "Plan", compose: "Compose" };
const KINDS = [
  { name: "Step", colour: "teal" },
  { name: "Model call", colour: "violet" },
  { name: "Tool call", colour: "amber" },
  { name: "Reply", colour: "blue" },
];
const TICKS = [0, 0.25, 0.5, 0.75, 1];

export { verbatim };

const indented = (text) => verbatim(text && indent(text));

function modelSpan(run, call) {
  const [attempts, load] = attemptsOf(run, call);
  const cache = `${count(call.cache_read_tokens)} read from the cache, ${count(call.cache_write_tokens)} written`;
  return {
    ...call,
    name: STAGES[call.path.split("/")[0]] ?? call.agent,
    note: call.model,
    colour: call.failed ? "red" : "violet",
    marks: call.failed ? badge("failed") : call.incomplete && badge("incomplete"),
    details: facts(
      ["Model", call.model],
      ["Tokens", `${count(tokensIn(call))} in (${cache}), ${count(call.output_tokens)} out`],
      ["Error", call.failed && (verbatim(call.error) || "The details are no longer kept.")],
      ["Reply", indented(call.reply)],
    ),
    attempts,
    load,
  };
}

const toolSpan = (call) => ({
  ...call,
  name: h("code", call.tool),
  colour: call.verdict === "refused" ? "red" : "amber",
  marks: [call.verdict && call.verdict !== "read" && badge(call.verdict), untrusted(call)],
  details: facts(["Effect", call.effect], ["Arguments", indented(call.arguments)], ["Result", verbatim(call.result)]),
});

const replySpan = (message) => ({
  name: message.kind === "acknowledgement" ? "Acknowledge" : "Reply",
  note: message.body,
  colour: "blue.point",
  started_at: message.sent_at,
  details: facts(["Text", verbatim(message.body)]),
});

function stepSpan(step, children) {
  const after = step.depends_on.map((position) => position + 1).join(", ");
  return {
    ...step,
    name: `${step.position + 1}. ${step.agent}`,
    note: step.task,
    colour: step.state === "failed" ? "red" : "teal",
    marks: [step.state !== "done" && badge(step.state), after && badge("", `after ${after}`), untrusted(step)],
    cost_usd: sum(children, (child) => child.cost_usd ?? 0),
    children: children.map((child) => (child.model ? { ...child, name: child.agent === "web-search" ? "Search" : "Model" } : child)),
    details: facts(["Task", verbatim(step.task)], ["Result", verbatim(step.result)]),
  };
}

const byStart = (one, other) => between(other.started_at, one.started_at);

/** The steps keep the plan's order, since one that was skipped has no time of its own. */
function spansOf(run) {
  const calls = [...run.calls.map((call) => modelSpan(run, call)), ...run.tool_calls.map(toolSpan)].sort(byStart);
  const within = (step) => calls.filter((call) => call.path.startsWith(`step/${step.position}/`));
  const steps = run.steps.map((step) => stepSpan(step, within(step)));
  const replies = run.messages.filter((message) => message.kind !== "text").map(replySpan);
  const rest = [...calls.filter((call) => !call.path.startsWith("step/")), ...replies].sort(byStart);
  const stepsBegin = steps.find((step) => step.started_at)?.started_at;
  const isBefore = (span) => !stepsBegin || between(span.started_at, stepsBegin) >= 0;
  return [...rest.filter(isBefore), ...steps, ...rest.filter((span) => !isBefore(span))];
}

export function timeline(run) {
  const end = run.finished_at ?? new Date();
  const length = Math.max(between(run.created_at, end), 4);
  const tick = ceiling(length / 40);
  const scale = Math.ceil(length / 4 / tick) * tick * 4;
  const at = (time) => Math.min(Math.max(between(run.created_at, time) / scale, 0), 1) * 100;

  const row = (span, style = "") => {
    const isPoint = span.colour.endsWith("point");
    const until = isPoint ? span.started_at : (span.finished_at ?? end);
    const place = { left: `${at(span.started_at)}%`, width: `${at(until) - at(span.started_at)}%` };
    return h(
      `details.span.${style}`,
      { "data-key": span.path ?? span.name, ontoggle: span.load },
      h(
        "summary",
        h("span.label", h("b", span.name), span.marks, span.note && h("bdi.muted", span.note)),
        h("span.track", span.started_at && h(`i.${span.colour}`, { style: place })),
        h("span.figure", span.started_at && !isPoint && duration(between(span.started_at, until))),
        h("span.figure.cost", span.cost_usd > 0 && money(span.cost_usd)),
      ),
      span.details,
      span.attempts,
    );
  };
  const rows = (span) => [row(span, span.children && "step"), span.children?.map((child) => row(child, "inner"))];
  const ticks = TICKS.map((share) => h("span", { style: { left: `${share * 100}%` } }, duration(scale * share)));
  const axis = h("div.axis", { "aria-hidden": "true" }, h("span"), h("span.ticks", ticks));
  return h("div.timeline", axis, spansOf(run).map(rows));
}

export const timelineLegend = () => legend(KINDS);

/** How the run came to its answer, in a sentence. */
export function story(run) {
  if (run.state === "merged") return "It was answered together with the text before it.";
  if (run.steps.length > 0) {
    const parts = [[run.steps, "step"], [run.calls, "model call"], [run.tool_calls, "tool call"]];
    return `${parts.map(([list, noun]) => plural(list.length, noun)).join(", ")}.`;
  }
  if (run.state === "open") return "Waiting for its turn, or for a model.";
  if (run.state !== "done") return "It ended before any step began.";
  if (run.context) return "The planner found no step to be needed.";
  if (run.calls.length === 0) return "Answered by code, with no model.";
  return "Answered directly, from the recent conversation and with no tools.";
}
