// The report's lists: what each holds, the worst first, and how its rows are drawn.

import { model, report } from "report/data.js";
import { BUILT_COLUMNS } from "ui/built.js";
import { chosenSeverities, excuse, FINDING_COLUMNS } from "ui/findings.js";
import { html } from "ui/html.js";
import { isInferred, isTestOnly, isUnclassified, searcher } from "ui/model.js";
import { opensBuilt, opensEdge, opensFinding, opensNode } from "ui/nodes.js";
import { Badge, codeLines, Few, Place } from "ui/parts.js";
import { Capabilities, FindingCounts } from "ui/posture.js";
import { worstFirst } from "ui/ranking.js";
import { WARNING_COLUMNS } from "ui/warnings.js";
import { distinct, serverLabel, SEVERITIES } from "ui/words.js";

const bySeverity = (findings) =>
  Object.fromEntries(SEVERITIES.map((name) => [name, findings.filter(({ severity }) => severity === name).length]));
const tally = (findings) => Object.values(bySeverity(findings));
const countsOf = (findings) => html`<${FindingCounts} findings=${bySeverity(findings)} />`;
const serversOf = (agent) => model.edgesFrom(agent.id).map((edge) => model.nameOf(edge.server));
const usersOf = (server) => distinct(model.edgesTo(server.id).map((edge) => model.nameOf(edge.agent)));
const mark = (text, tone) => html`<span><${Badge} tone=${tone}>${text}<//></span>`;

const findings = {
  label: "Findings",
  noun: "finding",
  items: worstFirst(report.findings, (finding) => [!excuse(finding), -SEVERITIES.indexOf(finding.severity)]),
  describe: ({ remediation, explanation, ...finding }) => finding,
  keeps: (finding, address) => !address.severity || chosenSeverities(address).includes(finding.severity),
  columns: FINDING_COLUMNS,
  main: "Finding",
  opens: opensFinding,
  empty: "No finding to show.",
};

const agents = {
  label: "Agents",
  noun: "agent",
  items: worstFirst(report.agents, ({ id, test }) => [!test, ...tally(model.findingsOnAgent(id))]),
  describe: (agent) => [agent, model.abilities(agent.id).names, model.edgesFrom(agent.id)],
  columns: {
    Agent: (agent) => html`<strong>${agent.name}</strong><${Place} of=${agent} />${agent.test && mark("test code")}`,
    Findings: (agent) => countsOf(model.findingsOnAgent(agent.id)),
    "Can do": (agent) => html`<${Capabilities} ...${model.abilities(agent.id)} />`,
    "Connects to": (agent) => html`<${Few} texts=${serversOf(agent)} />`,
  },
  main: "Agent",
  opens: opensNode,
};

const servers = {
  label: "Servers",
  noun: "server",
  items: worstFirst(report.servers, ({ id }) => tally(model.findingsOnServer(id))),
  describe: (server) => [server, isUnclassified(server) && "unclassified", usersOf(server), model.edgesTo(server.id)],
  columns: {
    Server: (server) => html`
      <strong>${serverLabel(server)}</strong>
      ${server.reason && html`<span class="note">${server.reason}</span>`}
      ${server.deployed_as?.length > 0 && html`<span class="note">Deployed as ${server.deployed_as.join(", ")}</span>`}
      ${model.edgesTo(server.id).every(isTestOnly) && mark("test code")}
      ${model.edgesTo(server.id).every(isInferred) && mark("inferred", "doubt")}`,
    Findings: (server) => countsOf(model.findingsOnServer(server.id)),
    "Can do": (server) => html`<${Capabilities} names=${server.capabilities} unknown=${isUnclassified(server)} />`,
    "Used by": (server) => html`<${Few} texts=${usersOf(server)} />`,
  },
  main: "Server",
  opens: opensNode,
};

const built = {
  label: "Built servers",
  noun: "built server",
  items: worstFirst(report.definitions ?? [], ({ test, open }) => [!test, open === true, open === null]),
  columns: BUILT_COLUMNS,
  main: "Server",
  opens: opensBuilt,
  empty: "No code that builds an MCP server was found.",
};

const difference = ({ field, before, after }) =>
  `${field}: ${before.join(", ") || "(unset)"} → ${after.join(", ") || "(unset)"}`;

// For each list in a report's `changes`: its word, what its items are called, and their panel.
const connection = (change) => `${change.agent_name} → ${change.identity}`;
const CHANGE_KINDS = {
  added: ["added", connection, opensEdge],
  changed: ["changed", connection, opensEdge],
  agents: ["agent changed", ({ name }) => name, opensNode],
  definitions: ["built server changed", ({ name }) => name, opensBuilt],
  removed: ["removed", connection, () => null],
  moved: ["moved", connection, opensEdge],
};

const changes = {
  label: "Changes",
  noun: "change",
  items: Object.entries(CHANGE_KINDS).flatMap(([list, [kind, nameOf, opens]]) => (report.changes?.[list] ?? [])
    .map((change) => ({ ...change, kind, name: nameOf(change), subject: opens(change) }))),
  columns: {
    Change: ({ kind, gains }) =>
      html`<${Badge} tone=${kind === "added" || gains?.length ? "medium" : "plain"}>${kind}<//>`,
    What: ({ name, gains = [] }) => html`<strong>${name}</strong><span class="note">${gains.join(", ")}</span>`,
    Where: (change) => html`<${Place} of=${change} />`,
    Details: (change) => codeLines(change.differences.map(difference)),
  },
  main: "What",
  opens: ({ subject }) => subject,
};

const sdks = {
  label: "SDKs",
  noun: "SDK",
  items: report.sdks,
  columns: {
    SDK: (sdk) => sdk.name,
    Version: (sdk) => sdk.version,
    Role: (sdk) => sdk.role,
    Where: (sdk) => html`<${Place} of=${sdk} />`,
  },
  main: "SDK",
};

const repositories = {
  label: "Repositories",
  noun: "repository",
  nouns: "repositories",
  items: worstFirst(report.repositories ?? [], ({ status }) => [status !== "ok"]),
  columns: {
    Repository: ({ name }) => name,
    Scan: ({ status }) => (status === "ok" ? "finished" : html`<${Badge} tone="high">${status}<//>`),
    Commit: ({ commit }) => commit?.slice(0, 12),
    Problem: ({ error }) => error,
  },
  main: "Repository",
};

const warnings = {
  label: "Warnings",
  noun: "warning",
  items: report.diagnostics,
  columns: WARNING_COLUMNS,
  main: "Warning",
};

export const LISTS = { findings, agents, servers, built, changes, sdks, repositories, warnings };
for (const list of Object.values(LISTS)) list.find = searcher(list.describe);
