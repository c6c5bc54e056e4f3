// The graph, a page of connections at a time.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { opened, useAddress, wordsOf } from "ui/address.js";
import { html } from "ui/html.js";
import { BOX, columnsIn, inReadingOrder, layOut } from "ui/layout.js";
import { Empty, pageOf, Pager } from "ui/list.js";
import { isDisabled, isInferred, isTestOnly, remembered, searcher } from "ui/model.js";
import { opensEdge, opensNode } from "ui/nodes.js";
import { Badge } from "ui/parts.js";
import { worstFirst } from "ui/ranking.js";
import { SEVERITIES, shortened, spaced } from "ui/words.js";

const CONNECTIONS_ON_A_PAGE = 200, LETTER_WIDTH = 7.7;
const LEGEND = {
  declared: "agent", host: "host", program: "program",
  local: "package or command", remote: "URL or connector", doubt: "unknown server",
};

const serverKind = ({ identity }) =>
  identity === "dynamic" ? "doubt" : /^(url|connector):/.test(identity) ? "remote" : "local";

const showsTests = (model, address) => Boolean(address.tests) || model.report.edges.every(isTestOnly);

export function TestSwitch({ model }) {
  const { address, filter } = useAddress();
  return model.report.edges.some(isTestOnly) && html`
    <label class="check">
      <input type="checkbox" checked=${showsTests(model, address)} disabled=${showsTests(model, {})}
        onChange=${(event) => filter({ tests: event.target.checked && "1" })} /> Test code
    </label>`;
}

// Gives what a search leaves: connections, and the agents that have none and reach none.
function finder(model, aboutRepository) {
  const { agents, servers, report } = model;
  const about = remembered((id) => [
    agents.get(id),
    aboutRepository?.(agents.get(id).repository),
    [...model.withDelegators([id])].map(model.nameOf),
  ]);
  const sorted = report.agents.toSorted(inReadingOrder);
  const connected = model.withDelegators(report.edges.map((edge) => edge.agent));
  const allEdges = sorted.flatMap((agent) => model.edgesFrom(agent.id));
  const allAlone = sorted.filter((agent) => !connected.has(agent.id));
  const findEdges = searcher((edge) => [edge, about(edge.agent), servers.get(edge.server)]);
  const findAgents = searcher((agent) => about(agent.id));
  return (words, withTests) => ({
    edges: findEdges(allEdges.filter((edge) => withTests || !isTestOnly(edge)), words),
    alone: findAgents(allAlone.filter((agent) => withTests || !agent.test), words),
  });
}

// An agent lights up all that it can reach; a server, all that can reach it.
function litBy(model, [kind, id, server]) {
  if (kind === "edge") return new Set([id, server]);
  if (kind !== "node") return null;
  if (model.servers.has(id)) return model.withDelegators(model.edgesTo(id).map((edge) => edge.agent)).add(id);
  const reached = [...model.withDelegates([id])];
  return new Set([...reached, ...reached.flatMap(model.edgesFrom).map((edge) => edge.server)]);
}

function useWidth() {
  const element = useRef(), [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(element.current.clientWidth));
    observer.observe(element.current);
    setWidth(element.current.clientWidth);
    return () => observer.disconnect();
  }, []);
  return [element, width];
}

function captionOf(model, agent, server) {
  const listed = (names) => worstFirst(names, (name) => [name === "shell"]).map(spaced);
  if (server) return server.reason ?? (listed(server.capabilities).join(", ") || "unclassified");
  const { names, unknown } = model.abilities(agent.id);
  const able = [...listed(names), unknown && `${unknown} unclassified`];
  return able.filter(Boolean).join(", ") || agent.framework || agent.kind;
}

// In a narrow box, `url:https://` would crowd out the host.
const fitted = (name, letters) =>
  shortened(name.length > letters ? name.replace(/^\w+:(\w+:\/\/)?/, "") : name, letters);
const cutOff = (text, letters) => (text.length > letters ? `${text.slice(0, letters - 1)}…` : text);

function Node({ model, id, top, columns, isFaded, isTabStop, onFocus }) {
  const { address, open } = useAddress();
  const agent = model.agents.get(id), server = model.servers.get(id), subject = opensNode({ id });
  const { x, width } = agent ? columns.agent : columns.server, letters = (width - 24) / LETTER_WIDTH;
  const findings = agent ? model.findingsOnAgent(id) : model.findingsOnServer(id);
  const worst = SEVERITIES.slice(0, 3).find((name) => findings.some((finding) => finding.severity === name));
  const name = model.nameOf(id), caption = captionOf(model, agent, server);
  const classes = ["node", agent?.kind ?? serverKind(server), isFaded && "faded", subject === address.open && "chosen"];
  const onKeyDown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    open(subject);
  };
  return html`
    <g class=${classes.filter(Boolean).join(" ")} role="button" aria-label=${name} data-step
        tabindex=${isTabStop ? 0 : -1} onClick=${() => open(subject)} onKeyDown=${onKeyDown} onFocus=${onFocus}>
      <title>${name}: ${caption}${worst && `. Has a ${worst} finding`}</title>
      <rect x=${x} y=${top} width=${width} height=${BOX} rx=${agent ? 12 : 5} />
      <text x=${x + 10} y=${top + 18}>${fitted(name, letters)}</text>
      <text x=${x + 10} y=${top + 33} class="small">${cutOff(caption, letters * 1.2)}</text>
      ${worst && html`<circle class=${worst} cx=${x + width - 3} cy=${top + 3} r="5" />`}
    </g>`;
}

function Drawing({ model, agents, edges, room }) {
  const { address, open, change } = useAddress();
  const [focused, setFocused] = useState();
  const { boxes, headings, ends, middleOf, height } = layOut(agents, edges);
  const columns = columnsIn(room), lit = litBy(model, opened(address)), drawn = new Set(agents.map(({ id }) => id));
  // The whole graph is one stop for Tab, and the arrow keys move within it.
  const tabStop = boxes.find((box) => box.key === focused) ?? boxes[0];

  function arc(kind, tail, head, path, title, subject) {
    const state = !lit ? "" : lit.has(tail) && lit.has(head) ? "lit" : "faded";
    return html`
      <g class="arc ${kind} ${state}" onClick=${() => open(subject)}>
        <title>${title}</title><path d=${path} class="reach" /><path d=${path} class="line" />
      </g>`;
  }
  function connection(edge) {
    const from = columns.agent.x + columns.agent.width, to = columns.server.x, bend = (from + to) / 2;
    const start = middleOf(edge.agent), end = ends.get(edge);
    const kind = isTestOnly(edge) || isDisabled(edge) || isInferred(edge) ? "inactive" : "";
    return arc(kind, edge.agent, edge.server, `M${from},${start} C${bend},${start} ${bend},${end} ${to},${end}`,
      `${model.nameOf(edge.agent)} → ${model.nameOf(edge.server)}`, opensEdge(edge));
  }
  function delegation({ agent, to }) {
    const { x } = columns.agent, start = middleOf(agent) + 6, end = middleOf(to) - 6;
    const bend = x - Math.min(x * 1.3, 30 + Math.abs(end - start) / 8);
    return arc("delegation", agent, to, `M${x},${start} C${bend},${start} ${bend},${end} ${x - 2},${end}`,
      `${model.nameOf(agent)} delegates to ${model.nameOf(to)}`, opensNode({ id: agent }));
  }
  const heading = ({ project, y }) => html`
    <text x=${columns.agent.x} y=${y} class="project">
      ${project === "." ? "Repository root" : shortened(project, columns.width / LETTER_WIDTH - 8)}
    </text>`;
  return html`
    <svg width=${columns.width} height=${height} role="group" aria-label="Agents and their servers"
        onClick=${(event) => event.target === event.currentTarget && change({ open: "" })}>
      <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto">
        <path d="M0,0 L8,4 L0,8 z" />
      </marker>
      <g aria-hidden="true">
        ${edges.map(connection)}
        ${agents.flatMap(({ id }) => model.delegationsFrom(id)).filter(({ to }) => drawn.has(to)).map(delegation)}
      </g>
      ${headings.map(heading)}
      ${boxes.map((box) => html`
        <${Node} ...${box} model=${model} columns=${columns} isFaded=${lit && !lit.has(box.id)}
          isTabStop=${box === tabStop} onFocus=${() => setFocused(box.key)} />`)}
    </svg>`;
}

// `aboutRepository` gives more words by which a search finds a repository's connections.
export function Graph({ model, aboutRepository }) {
  const { address } = useAddress();
  const [frame, room] = useWidth();
  const find = useMemo(() => finder(model, aboutRepository), [model]);
  const withTests = showsTests(model, address);
  const { edges, alone } = useMemo(() => find(wordsOf(address.q), withTests), [find, address.q, withTests]);
  const page = pageOf(edges, address.part, CONNECTIONS_ON_A_PAGE);
  const agents = [...model.withDelegators(page.items.map((edge) => edge.agent))].map((id) => model.agents.get(id));
  if (page.offset + page.limit >= page.total) agents.push(...alone);
  return html`
    <div class="graph" ref=${frame}>
      ${agents.length ? html`
        <p class="note legend">
          ${Object.entries(LEGEND).map(([kind, text]) => html`<${Badge} tone=${kind}>${text}<//>`)}
          <span>Dashed: delegation. Dotted: disabled, inferred or test code. Dot: a medium finding or worse.</span>
        </p>
        ${room > 0 && html`<${Drawing} model=${model} agents=${agents} edges=${page.items} room=${room} />`}`
      : html`<${Empty}>There is no connection to draw.<//>`}
    </div>
    <${Pager} page=${page} noun="connection" field="part" />`;
}
