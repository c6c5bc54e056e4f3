// "Who has this package?"

import { opensAgent } from "page/common.js";
import { Field, Form } from "page/forms.js";
import { useAddress } from "ui/address.js";
import { html } from "ui/html.js";
import { List } from "ui/list.js";
import { Badge, Facts, Place } from "ui/parts.js";
import { count, distinct, number, spaced } from "ui/words.js";

const STATUSES = {
  affected: ["high", "Affected: use it in the range"],
  possible: ["medium", "Possible: no exact version"],
  unknown: ["doubt", "Unknown: not fully understood"],
  clear: ["good", "Clear: no use in the range"],
};
const USES_IN_A_CELL = 10;

export function Question() {
  const { address, change } = useAddress();
  return html`
    <div class="question">
      <${Form} action="Who has it?" onSubmit=${(values) => change({ package: values.package.trim(), page: "" })}>
        <${Field} key=${address.package} label="Package" name="package" defaultValue=${address.package}
          hint="Such as mcp-remote, or with a range: npm:mcp-remote@<0.1.16." />
      <//>
    </div>`;
}

function Use({ use }) {
  const marks = [use.role, use.test && "test only", use.disabled && "disabled"].filter(Boolean);
  return html`
    <div class="use">
      <strong>${use.package} ${use.version ?? "at no fixed version"}</strong>
      ${marks.map((mark) => html` <${Badge}>${mark}<//>`)}
      <div>${use.agent && `${use.agent}, `}<${Place} of=${use} /></div>
      <${Facts} rows=${{
        Registry: use.registry,
        Credentials: use.credentials,
        Paths: use.paths,
        "Other servers": use.servers,
        "Called by": use.delegators,
      }} />
    </div>`;
}

function Details({ row: { uses, other_versions: others, blind_spots: blindSpots } }) {
  const unseen = Object.entries(blindSpots).map(([kind, total]) => count(total, spaced(kind).replace(/s$/, "")));
  const notes = [
    uses.length > USES_IN_A_CELL && `${count(uses.length - USES_IN_A_CELL, "more use")}, which the CSV lists`,
    others.length && `Outside the range: ${distinct(others.map((use) => use.version)).join(", ")}`,
    unseen.length && `Could hide a use: ${unseen.join(", ")}`,
  ];
  return html`
    ${uses.slice(0, USES_IN_A_CELL).map((use) => html`<${Use} use=${use} />`)}
    ${notes.filter(Boolean).map((note) => html`<div class="note">${note}</div>`)}`;
}

const COLUMNS = {
  Status: ({ status }) => html`<${Badge} tone=${STATUSES[status][0]}>${status}<//>`,
  Agent: (row) => html`<strong>${row.agent_name}</strong>`,
  Uses: (row) => html`<${Details} row=${row} />`,
};

export const Exposure = ({ page }) => html`
  <div class="tiles">
    ${Object.entries(STATUSES).map(([status, [tone, meaning]]) => html`
      <div class="tile ${page.statuses[status] ? tone : "plain"}">
        <strong>${number(page.statuses[status] ?? 0)}</strong> ${meaning}
      </div>`)}
  </div>
  <${List} page=${page} noun="agent" columns=${COLUMNS} main="Agent" opens=${(row) => opensAgent({ id: row.agent_id })}
    empty="No agent is registered yet." />`;
