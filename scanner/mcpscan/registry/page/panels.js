// Which panel an address opens, and where its subject comes from.

import { AgentForm, AgentPanel } from "page/agents.js";
import { Answered, useAnswer } from "page/api.js";
import { agentLink, moment, opensAgent, Use } from "page/common.js";
import { TokenForm } from "page/tokens.js";
import { useAddress } from "ui/address.js";
import { BuiltPanel } from "ui/built.js";
import { FindingPanel } from "ui/findings.js";
import { html } from "ui/html.js";
import { ReportPanel, ServerDoubt } from "ui/nodes.js";
import { Code, Facts, Gone, Link, Section } from "ui/parts.js";
import { Capabilities } from "ui/posture.js";

const ServerPanel = ({ server }) => html`
  <h2>${server.name}</h2>
  <p><${Capabilities} names=${server.capabilities} /></p>
  <${ServerDoubt} server=${server} />
  <${Facts} rows=${{
    Identity: html`<${Code} text=${server.identity} />`,
    Package: server.purl,
    Registered: moment(server.created_at),
    "Used by": !server.agents.length && "nobody now",
  }} />
  <${Section} title="Used by" items=${server.agents}
    each=${(use) => html`<${Link} to=${opensAgent(use)}>${use.name}<//><${Use} use=${use} />`} />`;

const StoredFinding = ({ finding }) => html`<${FindingPanel} finding=${finding} facts=${{
  Agent: agentLink(finding), "First seen": moment(finding.first_seen), Fixed: moment(finding.fixed_at),
}} />`;

function Builds({ report, agentId, id }) {
  const { data: agent } = useAnswer(`agents/${encodeURIComponent(agentId)}`);
  const built = report.definitions?.find((definition) => definition.id === id);
  const facts = { Agent: agent && agentLink({ agent_id: agent.id, agent_name: agent.name }) };
  return built ? html`<${BuiltPanel} built=${built} facts=${facts} />` : html`<${Gone} />`;
}

// For each kind: the route that has its subject, and what draws the answer.
const FETCHED = {
  agent: ["agents/*", (agent) => html`<${AgentPanel} agent=${agent} />`],
  edit: ["agents/*", (agent) => html`<${AgentForm} agent=${agent} />`],
  server: ["mcp-servers/*", (server) => html`<${ServerPanel} server=${server} />`],
  stored: ["findings/*", (finding) => html`<${StoredFinding} finding=${finding} />`],
  builds: ["agents/*/report", (report, agentId, id) => html`<${Builds} ...${{ report, agentId, id }} />`],
};

function Fetched({ subject: [kind, ...keys] }) {
  const [route, draw] = FETCHED[kind];
  const answer = useAnswer(route.replace("*", encodeURIComponent(keys[0])));
  if (answer.error?.status === 404) return html`<${Gone} />`;
  return html`<${Answered} answer=${answer}>${(data) => draw(data, ...keys)}<//>`;
}

// `model` is the graph's, while that is on show.
export function Panel({ subject, model }) {
  const { openings } = useAddress(), [kind] = subject;
  if (kind === "register") return html`<${AgentForm} />`;
  if (kind === "token") return html`<${TokenForm} key=${openings} />`;
  if (Object.hasOwn(FETCHED, kind)) return html`<${Fetched} subject=${subject} />`;
  return model && html`<${ReportPanel} model=${model} subject=${subject} />`;
}
