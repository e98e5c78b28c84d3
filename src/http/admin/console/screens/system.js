// Dead jobs, the queue, what is plugged in, and the audit log.

import { resend } from "../chat.js";
import { h, link } from "../dom.js";
import { ago, capital, plural } from "../format.js";
import { badge, card, empty, heading, pagedTable, person, tabs } from "../widgets.js";
import { retryButton } from "./runs.js";

const twoLines = (first, second) => [h("div", first), h("small", second)];

function deadJob(job) {
  const href = job.message_id ? link(`conversations/${job.thread_id}`, { message: job.message_id }) : link(`runs/${job.run_id}`);
  return twoLines(h("a.plain", { href }, h("bdi", job.text)), job.reason ?? "Its person was not told. Open the run to see how far it got.");
}

export const DEAD_JOB_COLUMNS = [
  ["Kind", (job) => badge("failed", job.message_id ? "Lost text" : "Failed run")],
  ["What, and why", deadJob, "wide"],
  ["Person", person],
  ["When", (job) => ago(job.created_at), "number.muted"],
  ["", (job) => (job.message_id ? resend(job.message_id) : retryButton(job.run_id, "small")), "number"],
];

const owner = ({ person_id }) => person_id && h("a", { href: link(`people/${person_id}`) }, `Person ${person_id}`);
const described = (row) => twoLines(h("b", h("bdi", row.name)), row.problem ?? row.description);

/** Each is [title, path, columns, what to say when it is empty]. */
const VIEWS = {
  dead: ["Dead jobs", "queue/dead", DEAD_JOB_COLUMNS, ["check", "Nothing was given up", "Failed runs and lost texts wait here for a retry."]],
  queue: ["Queue", "queue", [
    ["Job", (job) => (job.run_id ? h("a", { href: link(`runs/${job.run_id}`) }, capital(job.kind)) : capital(job.kind))],
    ["Group", (job) => h("code", job.group), "wide"],
    ["Person", owner],
    ["State", (job) => badge(job.held_until ? "held" : "waiting")],
    ["Queued", (job) => ago(job.enqueued_at), "number.muted"],
  ], ["check", "The queue is empty"]],
  agents: ["Agents", "agents", [
    ["Agent", described, "wide"],
    ["Role", (agent) => badge(agent.role), "number"],
  ], []],
  skills: ["Skills", "skills", [
    ["Skill", described, "wide"],
    ["Whose", (skill) => owner(skill) ?? (skill.problem ? badge("broken") : "Everyone's"), "number"],
  ], ["code", "No skills", "Put SKILL.md files in SKILLS_DIR, or text /new skill."]],
  mcp: ["MCP servers", "mcp-servers", [
    ["Server", (server) => twoLines(h("b", server.name), server.last_error ?? server.description), "wide"],
    ["Tools", (server) => h("span", { title: server.tools.join(", ") }, plural(server.tools.length, "tool")), "muted"],
    ["State", (server) => badge(server.state), "number"],
  ], ["system", "No MCP servers", "List them in the file that MCP_CONFIG names."]],
  audit: ["Audit log", "audit", [
    ["Action", (entry) => h("code", entry.action)],
    ["Summary", (entry) => h("bdi", entry.summary), "wide"],
    ["Person", owner],
    ["From", (entry) => `${entry.via}, ${entry.client}`, "muted"],
    ["When", (entry) => ago(entry.created_at), "number.muted"],
  ], ["check", "No changes yet"]],
};

export async function system({ query }) {
  const [, path, columns, nothing] = VIEWS[query.view] ?? VIEWS.dead;
  const titles = Object.fromEntries(Object.entries(VIEWS).map(([name, [title]]) => [name, title]));
  return [
    heading("System", null, tabs("system", query, "view", titles)),
    card(null, null, await pagedTable(path, {}, columns, empty(...nothing))),
  ];
}
