// What the registry's lists and panels have in common.

import { target } from "ui/address.js";
import { html } from "ui/html.js";
import { Inferred } from "ui/nodes.js";
import { Badge, codeLines, Facts, Link } from "ui/parts.js";
import { Capabilities, Verdict } from "ui/posture.js";
import { spaced, sum } from "ui/words.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const opensAgent = ({ id }) => target("agent", id);
export const opensServer = ({ id }) => target("server", id);
export const opensStoredFinding = ({ number }) => target("stored", number);
export const opensAgentsBuilt = ({ agent_id, id }) => target("builds", agent_id, id);

export const moment = (text) =>
  text && html`<time datetime=${text} title=${text}>${WHEN.format(new Date(text))}</time>`;
export const agentLink = ({ agent_id: id, agent_name: name }) => html`<${Link} to=${opensAgent({ id })}>${name}<//>`;
const placeOf = ({ file_path, line_number }) => `${file_path}:${line_number}`;

// What an earlier scan found still shows after a failed one, but never as a clean result.
export function Standing({ agent: { status, posture, code_repository: repository } }) {
  const hasAny = posture && sum([...Object.values(posture.findings), ...Object.values(posture.gaps)]) > 0;
  return html`
    ${status === "failed" && html`<${Badge} tone="high">failed<//>`}
    ${status === "pending" && html`<${Badge} tone="doubt">pending: ${repository ? "scanning…" : "no report yet"}<//>`}
    ${posture && (status === "ok" || hasAny) && html`<${Verdict} posture=${posture} />`}`;
}

export const Able = ({ posture }) => posture && html`
  <${Capabilities} names=${posture.capabilities} unknown=${sum([posture.gaps.unclassified, posture.gaps.dynamic])} />`;

// How a registered agent uses a server.
export const Use = ({ use }) => html`<${Facts} rows=${{
  Where: codeLines(use.places.map(placeOf)),
  "First seen": moment(use.first_seen),
  "Last seen": moment(use.last_seen),
  Through: use.via.map(({ name, delegated }) => (delegated ? `${name} (delegates)` : name)),
  State: [use.test && "only in test code", use.disabled && "disabled"].filter(Boolean),
  Doubt: use.inferred && html`<${Inferred} />`,
  "Depends on": use.reason,
  "Deployed as": codeLines(use.deployed_as),
  Version: use.versions,
  Bridge: use.bridges,
  Target: use.targets,
  Grants: codeLines(use.grants),
  Confidence: `${use.confidence} (${use.source.split(",").map(spaced).join(", ")})`,
}} />`;
