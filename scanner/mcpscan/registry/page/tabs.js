// The tabs: the route that each one asks, with which filters, and how it draws the answer.

import { Answered, useAnswer, useSession, withQuery } from "page/api.js";
import { AUDIT_COLUMNS } from "page/audit.js";
import { Able, moment, opensAgent, opensAgentsBuilt, opensServer, opensStoredFinding, Standing } from "page/common.js";
import { Exposure, Question } from "page/exposure.js";
import { TOKEN_COLUMNS } from "page/tokens.js";
import { useAddress } from "ui/address.js";
import { BUILT_COLUMNS } from "ui/built.js";
import { chosenSeverities, FINDING_COLUMNS, SeverityFilter } from "ui/findings.js";
import { Graph, TestSwitch } from "ui/graph.js";
import { html } from "ui/html.js";
import { List, Pager, Table } from "ui/list.js";
import { isUnclassified } from "ui/model.js";
import { Code, Few, Note } from "ui/parts.js";
import { Capabilities, Digest, Gaps, Tiles } from "ui/posture.js";
import { WARNING_COLUMNS } from "ui/warnings.js";
import { distinct, serverLabel } from "ui/words.js";

const WORST_FINDINGS = 3;
const STATES = { "": "Open", suppressed: "Suppressed", fixed: "Fixed", "open,suppressed,fixed": "All" };
const ofAgent = { Agent: (record) => record.agent_name };
const opensOwner = ({ agent_id: id }) => (id ? opensAgent({ id }) : null);

const AGENTS = {
  noun: "agent",
  main: "Agent",
  opens: opensAgent,
  empty: "No agent is registered yet.",
  columns: {
    Agent: (agent) => html`<strong>${agent.name}</strong>${agent.code_repository && html`<${Code} text=${agent.code_repository} />`}`,
    Status: (agent) => html`<${Standing} agent=${agent} />`,
    "Can do": (agent) => html`<${Able} posture=${agent.posture} />`,
  },
};
const FINDINGS = {
  noun: "finding",
  main: "Finding",
  opens: opensStoredFinding,
  empty: "No finding to show.",
  columns: {
    ...FINDING_COLUMNS,
    Where: (finding) => html`<div>${finding.agent_name}</div>${FINDING_COLUMNS.Where(finding)}`,
    Seen: ({ first_seen, fixed_at }) => html`${moment(first_seen)}${fixed_at && html`<div class="note">to ${moment(fixed_at)}</div>`}`,
  },
};
const SERVER_COLUMNS = {
  Server: (server) => html`<strong>${serverLabel(server)}</strong><span class="note">${server.reason}</span>`,
  "Can do": (server) => html`<${Capabilities} names=${server.capabilities} unknown=${isUnclassified(server)} />`,
  "Used by": ({ agents }) => (agents.length ? html`<${Few} texts=${agents.map(({ name }) => name)} />` : "nobody now"),
  Registered: (server) => moment(server.created_at),
};

const listOf = (table) => (page) => html`<${List} ...${table} page=${page} />`;
const gapsOf = ({ posture, statuses }) => ({ ...posture.gaps, failed: statuses.failed, pending: statuses.pending });

function Overview({ page }) {
  const { address } = useAddress(), { isAdmin } = useSession();
  const worst = useAnswer(withQuery("findings", { limit: WORST_FINDINGS, search: address.q }));
  const digest = ({ items, total }) => total > 0 && html`
    <${Digest} title="Findings, worst first" total=${total} to=${{ tab: "findings", q: address.q }}>
      <${Table} ...${FINDINGS} items=${items} />
    <//>`;
  return html`
    ${address.q?.trim() && html`<${Note}>Only what matches the search is counted.<//>`}
    ${page.total > 0 && html`<${Tiles} posture=${page.posture} shellAgents=${page.able.shell} />`}
    <${Gaps} gaps=${gapsOf(page)} />
    ${page.offset === 0 && html`<${Answered} answer=${worst}>${digest}<//>`}
    <${Digest} title="Agents, worst first" />
    <${List} ...${AGENTS} page=${page} columns=${{ ...AGENTS.columns, Scanned: (agent) => moment(agent.detected_at) }}
      empty=${isAdmin ? "No agent is registered yet. Register one to see its servers and findings." : AGENTS.empty} />`;
}

function FindingFilters() {
  const { address, filter } = useAddress();
  const { data: agent } = useAnswer(address.agent && `agents/${encodeURIComponent(address.agent)}`);
  return html`
    <${SeverityFilter} />
    <select aria-label="State" value=${address.state ?? ""} onChange=${(event) => filter({ state: event.target.value })}>
      ${Object.entries(STATES).map(([value, label]) => html`<option value=${value}>${label}</option>`)}
    </select>
    ${address.agent && html`<button type="button" onClick=${() => filter({ agent: "" })}>Only ${agent?.name ?? "one agent"}: show all</button>`}`;
}

// An agent that has no result has no boxes, which must not pass for having no servers.
function CompanyGraph({ graph, model }) {
  const { address } = useAddress();
  const { data } = useAnswer(withQuery("overview", { limit: 1, search: address.q }));
  const { failed, pending, unread, unresolved } = data ? gapsOf(data) : {};
  const aboutRepository = (label) => [graph.registered[label]?.name, graph.registered[label]?.code_repository];
  return html`
    <${Gaps} gaps=${{ failed, pending, unread, unresolved }} />
    ${graph.total > graph.limit && html`<${Pager} page=${graph} noun="agent" />`}
    <${Graph} model=${model} aboutRepository=${aboutRepository} />`;
}

function NewToken() {
  const { open } = useAddress();
  return html`<button type="button" class="primary end" onClick=${() => open("token")}>New token</button>`;
}

// `asks` is false while a tab has nothing to ask. `exports` is whether its route gives CSV.
export const TABS = {
  overview: { label: "Overview", route: "overview", draw: (page) => html`<${Overview} page=${page} />` },
  findings: {
    label: "Findings",
    route: "findings",
    filters: (address) => ({ severity: chosenSeverities(address).join(), state: address.state, agent_id: address.agent }),
    tools: () => html`<${FindingFilters} />`,
    draw: listOf(FINDINGS),
    exports: true,
  },
  exposure: {
    label: "Exposure",
    route: "exposure",
    asks: (address) => Boolean(address.package),
    // A search left over from another tab must not narrow this answer.
    hasSearch: false,
    filters: (address) => ({ package: address.package, search: "" }),
    tools: () => html`<${Question} />`,
    draw: (page) => html`<${Exposure} page=${page} />`,
    exports: true,
  },
  graph: {
    label: "Graph",
    route: "graph",
    tools: (model) => model && html`<${TestSwitch} model=${model} />`,
    draw: (graph, model) => html`<${CompanyGraph} graph=${graph} model=${model} />`,
  },
  agents: {
    label: "Agents",
    route: "agents",
    draw: listOf({
      ...AGENTS,
      columns: { ...AGENTS.columns, "Talks to": (agent) => html`<${Few} texts=${distinct(agent.talks_to.map(serverLabel))} />` },
    }),
    exports: true,
  },
  servers: {
    label: "Servers",
    route: "mcp-servers",
    draw: listOf({ noun: "server", columns: SERVER_COLUMNS, main: "Server", opens: opensServer, empty: "No server has been found yet." }),
    exports: true,
  },
  built: {
    label: "Built servers",
    route: "definitions",
    draw: listOf({
      noun: "built server",
      columns: { Server: BUILT_COLUMNS.Server, ...ofAgent, ...BUILT_COLUMNS },
      main: "Server",
      opens: opensAgentsBuilt,
      empty: "No code that builds an MCP server has been found.",
    }),
    exports: true,
  },
  warnings: {
    label: "Warnings",
    route: "diagnostics",
    draw: listOf({ noun: "warning", columns: { ...ofAgent, ...WARNING_COLUMNS }, main: "Warning", opens: opensOwner, empty: "No scan gave a warning." }),
    exports: true,
  },
  audit: {
    label: "Audit log",
    route: "audit",
    draw: listOf({ noun: "event", columns: AUDIT_COLUMNS, main: "Subject", opens: opensOwner, empty: "Nothing has happened yet." }),
    exports: true,
  },
  tokens: {
    label: "Tokens",
    route: "tokens",
    isForAdmins: true,
    tools: () => html`<${NewToken} />`,
    above: html`<${Note}>The token that the registry was started with is an admin's, is called “operator”, and is not listed.<//>`,
    draw: listOf({ noun: "token", columns: TOKEN_COLUMNS, main: "Token", empty: "No token has been made yet." }),
  },
};
