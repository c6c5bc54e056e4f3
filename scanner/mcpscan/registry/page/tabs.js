// The tabs: the route that each one asks, with which filters, and how it draws the answer.

import { useAnswer } from "page/api.js";
import { Exposure, Question } from "page/exposure.js";
import { AGENTS, AUDIT, BUILT, FINDINGS, SERVERS, TOKENS, WARNINGS } from "page/lists.js";
import { CompanyGraph, Overview } from "page/overview.js";
import { TokenTools } from "page/tokens.js";
import { useAddress } from "ui/address.js";
import { chosenSeverities, SeverityFilter } from "ui/findings.js";
import { TestSwitch } from "ui/graph.js";
import { html } from "ui/html.js";
import { List } from "ui/list.js";

const STATES = { "": "Open", suppressed: "Suppressed", fixed: "Fixed", "open,suppressed,fixed": "All" };

function FindingFilters() {
  const { address: { state = "", agent: id }, filter } = useAddress();
  const { data: agent } = useAnswer(id && `agents/${encodeURIComponent(id)}`);
  return html`
    <${SeverityFilter} />
    <select aria-label="State" value=${state} onChange=${(event) => filter({ state: event.target.value })}>
      ${Object.entries(STATES).map(([value, label]) => html`<option value=${value}>${label}</option>`)}
    </select>
    ${id && html`
      <button type="button" onClick=${() => filter({ agent: "" })}>
        Only ${agent?.name ?? "one agent"}: show all
      </button>`}`;
}

const listTab = (label, route, list) =>
  ({ label, route, hasCsv: true, draw: (page) => html`<${List} ...${list} page=${page} />` });

export const TABS = {
  overview: { label: "Overview", route: "overview", draw: (page) => html`<${Overview} page=${page} />` },
  findings: {
    ...listTab("Findings", "findings", FINDINGS),
    filters: (address) => ({
      severity: chosenSeverities(address).join(),
      state: address.state,
      agent_id: address.agent,
    }),
    tools: () => html`<${FindingFilters} />`,
  },
  exposure: {
    label: "Exposure",
    route: "exposure",
    hasCsv: true,
    // A search left over from another tab must not narrow this answer.
    hasSearch: false,
    hasQuestion: (address) => Boolean(address.package),
    filters: (address) => ({ package: address.package, search: "" }),
    tools: () => html`<${Question} />`,
    draw: (page) => html`<${Exposure} page=${page} />`,
  },
  graph: {
    label: "Graph",
    route: "graph",
    tools: (model) => model && html`<${TestSwitch} model=${model} />`,
    draw: (graph, model) => html`<${CompanyGraph} graph=${graph} model=${model} />`,
  },
  agents: listTab("Agents", "agents", AGENTS),
  servers: listTab("Servers", "mcp-servers", SERVERS),
  built: listTab("Built servers", "definitions", BUILT),
  warnings: listTab("Warnings", "diagnostics", WARNINGS),
  audit: listTab("Audit log", "audit", AUDIT),
  tokens: {
    ...listTab("Tokens", "tokens", TOKENS),
    hasCsv: false,
    isForAdmins: true,
    tools: () => html`<${TokenTools} />`,
  },
};
