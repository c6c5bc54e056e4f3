// The panels for what a report holds: an agent, a server, a connection, a finding or a built server.

import { target } from "ui/address.js";
import { BuiltPanel, builtName, Openness } from "ui/built.js";
import { FindingLinks, FindingPanel } from "ui/findings.js";
import { html } from "ui/html.js";
import { isUnclassified } from "ui/model.js";
import { Badge, Code, codeLines, Facts, Gone, Link, Place, Section, Warning } from "ui/parts.js";
import { Capabilities } from "ui/posture.js";
import { worstFirst } from "ui/ranking.js";
import { place, spaced } from "ui/words.js";

export const opensNode = ({ id }) => target("node", id);
export const opensEdge = ({ agent, server }) => target("edge", agent, server);
export const opensFinding = ({ id }) => target("finding", id);
export const opensBuilt = ({ id }) => target("built", id);

const has = (model, id) => model.agents.has(id) || model.servers.has(id);
const nodeLink = (model, id) => has(model, id) && html`<${Link} to=${opensNode({ id })}>${model.nameOf(id)}<//>`;
const findingLinks = (findings) => html`<${FindingLinks} findings=${findings} opens=${opensFinding} />`;

export const Inferred = () => html`<${Badge} tone="doubt">inferred<//> No client was seen to take this entry.`;

export const ServerDoubt = ({ server }) => (server.reason || isUnclassified(server)) && html`
  <${Warning}>
    ${server.reason ? `Which server this is depends on ${server.reason}. ` : ""}
    ${isUnclassified(server) && "It is unclassified: what it can do is not known."}
  <//>`;

const Evidence = ({ item }) => html`<${Facts} rows=${{
  Where: html`<${Place} of=${item} /> ${item.test && html`<${Badge}>test code<//>`}`,
  State: item.switch_ignored ? "marked as disabled, which its host ignores" : item.enabled === false && "disabled",
  Doubt: item.inferred && html`<${Inferred} />`,
  Runs: item.command && html`<${Code} text=${[item.command, ...item.args].join(" ")} />`,
  URL: item.url && html`<${Code} text=${item.url} />`,
  Target: item.target,
  Grants: codeLines(item.grants),
  Version: item.version,
  Registry: item.registry,
  Bridge: item.bridge && `${item.bridge} ${item.bridge_version ?? ""}`,
  Transport: item.transport && spaced(item.transport),
  Environment: item.env_var_names,
  Headers: item.header_names,
  Credentials: item.credentials.map(({ name, source }) =>
    `${name} (${source === "literal" ? "hard-coded" : "reference"})`),
  Allowed: item.allowed_tools?.length === 0 ? "no tools" : item.allowed_tools,
  "Runs unasked": item.approved_tools,
  Approval: item.approval,
  Trace: codeLines(item.trace.map(place)),
  "Found by": `${spaced(item.method)} (${item.rule})`,
}} />`;

const Connection = ({ edge }) => html`
  <${Facts} rows=${{ Confidence: `${edge.confidence} (${edge.methods.map(spaced).join(", ")})`, Calls: edge.tools }} />
  ${edge.evidence.map((item) => html`<${Evidence} item=${item} />`)}`;

// One source of capabilities. `holder` and `source` are how its two ends are to be shown.
export const Route = ({ model, route, holder, source }) => html`
  <div><${Capabilities} names=${route.capabilities} steered=${route.steered} unknown=${model.isUnknown(route)} /></div>
  ${holder && html`${holder} → `}${route.server === null ? "its own tools" : source}
  <div><${Place} of=${route} /></div>`;

// Those that give something or may do so: commands first, and the unclassified last.
export const tellingRoutes = (model, routes) => worstFirst(
  routes.filter((route) => route.capabilities.length || model.isUnknown(route)),
  (route) => [route.capabilities.includes("shell"), !model.isUnknown(route)],
);

function AgentPanel({ model, agent }) {
  const route = (item) => html`
    <${Route} model=${model} route=${item} source=${nodeLink(model, item.server)}
      holder=${item.agent !== agent.id && html`delegates to ${nodeLink(model, item.agent)}`} />`;
  return html`
    <h2>${agent.name}</h2>
    <p><${Capabilities} ...${model.abilities(agent.id)} /></p>
    <${Facts} rows=${{
      Kind: agent.kind,
      Framework: agent.framework,
      Project: agent.project !== "." && agent.project,
      Where: html`<${Place} of=${agent} />`,
      Permissions: agent.permission_mode,
    }} />
    ${findingLinks(model.findingsOnAgent(agent.id))}
    <${Section} title="Can do, by route" items=${tellingRoutes(model, model.abilities(agent.id).routes)}
      each=${route} />
    <${Section} title="Connects to" items=${model.edgesFrom(agent.id)}
      each=${(edge) => html`${nodeLink(model, edge.server)}<${Connection} edge=${edge} />`} />
    <${Section} title="Delegates to" items=${model.delegationsFrom(agent.id)}
      each=${({ to }) => nodeLink(model, to)} />`;
}

function ServerPanel({ model, server }) {
  const edges = model.edgesTo(server.id), holders = new Set(edges.map((edge) => edge.agent));
  const built = model.definitions.get(server.definition);
  return html`
    <h2>${server.name}</h2>
    <p><${Capabilities} names=${server.capabilities} /></p>
    <${ServerDoubt} server=${server} />
    <${Facts} rows=${{
      Identity: html`<${Code} text=${server.identity} />`,
      "Deployed as": codeLines(server.deployed_as),
      Likely: server.likely,
      Package: server.purl,
      "Built here": built && html`<${Link} to=${opensBuilt(built)}>${builtName(built)}<//> <${Openness} of=${built} />`,
    }} />
    ${findingLinks(model.findingsOnServer(server.id))}
    <${Section} title="Used by" items=${edges}
      each=${(edge) => html`${nodeLink(model, edge.agent)}<${Connection} edge=${edge} />`} />
    <${Section} title="Reached through delegation by" each=${(id) => nodeLink(model, id)}
      items=${[...model.withDelegators(holders)].filter((id) => !holders.has(id))} />`;
}

// Each gives nothing where the report lacks what the address names.
const PANELS = {
  node({ model }, id) {
    if (model.agents.has(id)) return html`<${AgentPanel} model=${model} agent=${model.agents.get(id)} />`;
    return model.servers.has(id) && html`<${ServerPanel} model=${model} server=${model.servers.get(id)} />`;
  },
  edge({ model }, agent, server) {
    const edge = model.edgesFrom(agent).find((item) => item.server === server);
    return edge && html`
      <h2>${nodeLink(model, agent)} → ${nodeLink(model, server)}</h2>
      <${ServerDoubt} server=${model.servers.get(server)} />
      <${Connection} edge=${edge} />
      ${findingLinks(model.findingsOnAgent(agent).filter((finding) => finding.server === server))}`;
  },
  finding({ model, advice }, id) {
    const finding = model.findings.get(id);
    return finding && html`<${FindingPanel} finding=${finding} advice=${advice}
      facts=${{ Agent: nodeLink(model, finding.agent), Server: nodeLink(model, finding.server) }} />`;
  },
  built({ model }, id) {
    const uses = model.report.servers.filter((server) => server.definition === id)
      .flatMap((server) => model.edgesTo(server.id));
    return model.definitions.has(id) && html`
      <${BuiltPanel} built=${model.definitions.get(id)}>
        <${Section} title="Used by" items=${uses} each=${(edge) => nodeLink(model, edge.agent)} />
      <//>`;
  },
};

export const ReportPanel = ({ subject: [kind, ...keys], ...context }) =>
  (Object.hasOwn(PANELS, kind) && PANELS[kind](context, ...keys)) || html`<${Gone} />`;
