// How each of the registry's lists is drawn.

import { AUDIT_COLUMNS } from "page/audit.js";
import {
  Able, moment, opensAgent, opensAgentsBuilt, opensServer, opensStoredFinding, Standing,
} from "page/common.js";
import { TOKEN_COLUMNS } from "page/tokens.js";
import { BUILT_COLUMNS } from "ui/built.js";
import { FINDING_COLUMNS } from "ui/findings.js";
import { html } from "ui/html.js";
import { isUnclassified } from "ui/model.js";
import { Code, Few } from "ui/parts.js";
import { Capabilities } from "ui/posture.js";
import { WARNING_COLUMNS } from "ui/warnings.js";
import { distinct, serverLabel } from "ui/words.js";

const ownerName = (record) => record.agent_name;
const opensOwner = ({ agent_id: id }) => (id ? opensAgent({ id }) : null);

const AGENT_COLUMNS = {
  Agent: ({ name, code_repository: repository }) => html`
    <strong>${name}</strong>${repository && html`<${Code} text=${repository} />`}`,
  Status: (agent) => html`<${Standing} agent=${agent} />`,
  "Can do": (agent) => html`<${Able} posture=${agent.posture} />`,
};

export const AGENTS = {
  noun: "agent",
  columns: {
    ...AGENT_COLUMNS,
    "Talks to": (agent) => html`<${Few} texts=${distinct(agent.talks_to.map(serverLabel))} />`,
  },
  main: "Agent",
  opens: opensAgent,
  empty: "No agent is registered yet.",
};

export const AGENT_SUMMARIES = { ...AGENTS, columns: AGENT_COLUMNS };

export const FINDINGS = {
  noun: "finding",
  columns: {
    ...FINDING_COLUMNS,
    Where: (finding) => html`<div>${finding.agent_name}</div>${FINDING_COLUMNS.Where(finding)}`,
    Seen: ({ first_seen: since, fixed_at: until }) => html`
      ${moment(since)}${until && html`<div class="note">to ${moment(until)}</div>`}`,
  },
  main: "Finding",
  opens: opensStoredFinding,
  empty: "No finding to show.",
};

export const FINDING_SUMMARIES = {
  ...FINDINGS,
  columns: {
    Severity: FINDING_COLUMNS.Severity,
    Finding: (finding) => html`${FINDING_COLUMNS.Finding(finding)}<span>${finding.agent_name}</span>`,
  },
};

export const SERVERS = {
  noun: "server",
  columns: {
    Server: (server) => html`<strong>${serverLabel(server)}</strong><span class="note">${server.reason}</span>`,
    "Can do": (server) => html`<${Capabilities} names=${server.capabilities} unknown=${isUnclassified(server)} />`,
    "Used by": ({ agents }) => html`<${Few} texts=${agents.length ? agents.map(({ name }) => name) : ["nobody"]} />`,
    Registered: (server) => moment(server.created_at),
  },
  main: "Server",
  opens: opensServer,
  empty: "No server has been found yet.",
};

export const BUILT = {
  noun: "built server",
  columns: { Server: BUILT_COLUMNS.Server, Agent: ownerName, ...BUILT_COLUMNS },
  main: "Server",
  opens: opensAgentsBuilt,
  empty: "No code that builds an MCP server has been found.",
};

export const WARNINGS = {
  noun: "warning",
  columns: { Agent: ownerName, ...WARNING_COLUMNS },
  main: "Warning",
  opens: opensOwner,
  empty: "No scan gave a warning.",
};

export const AUDIT = {
  noun: "event",
  columns: AUDIT_COLUMNS,
  main: "Subject",
  opens: opensOwner,
  empty: "Nothing has happened yet.",
};

export const TOKENS = { noun: "token", columns: TOKEN_COLUMNS, main: "Token", empty: "No token has been made yet." };
