// The whole company at once: its overview and its graph.

import { Answered, useAnswer, withQuery } from "page/api.js";
import { AGENT_SUMMARIES, FINDING_SUMMARIES } from "page/lists.js";
import { useAddress } from "ui/address.js";
import { Graph } from "ui/graph.js";
import { html } from "ui/html.js";
import { List, Pager, Table } from "ui/list.js";
import { Note } from "ui/parts.js";
import { Digest, Gaps, Tiles } from "ui/posture.js";

const WORST_FINDINGS = 5;

const gapsOf = ({ posture, statuses }) => ({ ...posture.gaps, failed: statuses.failed, pending: statuses.pending });

export function Overview({ page }) {
  const { address } = useAddress();
  const worst = useAnswer(withQuery("findings", { limit: WORST_FINDINGS, search: address.q }));
  const digest = ({ items, total }) => total > 0 && html`
    <${Digest} title="Findings, worst first" total=${total} to=${{ tab: "findings", q: address.q }}>
      <${Table} ...${FINDING_SUMMARIES} items=${items} />
    <//>`;
  return html`
    ${address.q?.trim() && html`<${Note}>Only what matches the search is counted.<//>`}
    ${page.total > 0 && html`<${Tiles} posture=${page.posture} shellAgents=${page.able.shell} />`}
    <${Gaps} gaps=${gapsOf(page)} />
    <div class="side-by-side">
      <div>${page.offset === 0 && html`<${Answered} answer=${worst}>${digest}<//>`}</div>
      <div><${Digest} title="Agents, worst first"><${List} ...${AGENT_SUMMARIES} page=${page} /><//></div>
    </div>`;
}

// What was not scanned or not read has no boxes, which must not pass for having no servers.
export function CompanyGraph({ graph, model }) {
  const { address } = useAddress();
  const { data } = useAnswer(withQuery("overview", { limit: 1, search: address.q }));
  const { failed, pending, unread, unresolved } = data ? gapsOf(data) : {};
  const aboutRepository = (label) => [graph.registered[label]?.name, graph.registered[label]?.code_repository];
  return html`
    <${Gaps} gaps=${{ failed, pending, unread, unresolved }} />
    ${graph.total > graph.limit && html`<div><${Pager} page=${graph} noun="agent" /></div>`}
    <${Graph} model=${model} aboutRepository=${aboutRepository} />`;
}
