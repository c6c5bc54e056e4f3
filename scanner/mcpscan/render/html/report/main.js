// The report's page.

import { render } from "preact";
import { approval, coverage, headline, model, posture, report } from "report/data.js";
import { LISTS } from "report/lists.js";
import { opened, useAddress, WithAddress, wordsOf } from "ui/address.js";
import { SeverityFilter } from "ui/findings.js";
import { Graph, TestSwitch } from "ui/graph.js";
import { html } from "ui/html.js";
import { List, pageOf, Table } from "ui/list.js";
import { ReportPanel } from "ui/nodes.js";
import { Note } from "ui/parts.js";
import { Digest, Gaps, Tiles, Verdict } from "ui/posture.js";
import { Shell, tabName } from "ui/shell.js";

const ROWS_IN_A_DIGEST = 6;
const shellAgents = report.agents.filter(({ id, test }) => !test && model.abilities(id).names.includes("shell")).length;

function useFound(list) {
  const { address } = useAddress();
  return list.find(list.items, wordsOf(address.q)).filter((item) => list.keeps?.(item, address) ?? true);
}

function Listing({ list }) {
  const { address } = useAddress();
  return html`<${List} ...${list} page=${pageOf(useFound(list), address.page)} />`;
}

function Worst({ name }) {
  const { address } = useAddress();
  const list = LISTS[name], found = useFound(list);
  return list.items.length > 0 && html`
    <${Digest} title=${`${list.label}, worst first`} total=${found.length} to=${{ tab: name, q: address.q }}>
      <${Table} ...${list} items=${found.slice(0, ROWS_IN_A_DIGEST)} />
    <//>`;
}

const Headline = () => html`
  <p id="headline" class="wide-only">${headline}</p>
  <p class="end"><${Verdict} posture=${posture} /></p>`;

const Overview = () => html`
  <${Tiles} posture=${posture} shellAgents=${shellAgents} />
  <${Gaps} gaps=${posture.gaps} />
  ${["findings", "agents", "built"].map((name) => html`<${Worst} name=${name} />`)}
  <${Note}><span class="narrow-only">${headline} </span>${coverage}<//>`;

const listTab = (name, tools) => {
  const list = LISTS[name];
  return { label: list.label, size: list.items.length, tools, view: () => html`<${Listing} list=${list} />` };
};
const ALWAYS_SHOWN = ["findings", "built"];
const TABS = {
  overview: { label: "Overview", view: () => html`<${Overview} />` },
  findings: listTab("findings", () => html`<${SeverityFilter} />`),
  graph: {
    label: "Graph",
    tools: () => html`<${TestSwitch} model=${model} />`,
    view: () => html`<${Graph} model=${model} />`,
  },
};
for (const [name, { items }] of Object.entries(LISTS)) {
  if (items.length || ALWAYS_SHOWN.includes(name)) TABS[name] ??= listTab(name);
}

function Page() {
  const { address } = useAddress();
  const tab = TABS[tabName(TABS, address)];
  return html`
    <${Shell} title="MCP connections" tabs=${TABS} tools=${tab.tools?.()} masthead=${html`<${Headline} />`}
        panel=${html`<${ReportPanel} model=${model} subject=${opened(address)} advice=${approval} />`}>
      ${tab.view()}
    <//>`;
}

render(html`<${WithAddress}><${Page} /><//>`, document.getElementById("page"));
