// The servers that a repository builds: whether each is open, its tools, and what they touch.

import { html } from "ui/html.js";
import { Badge, codeLines, Facts, Note, Place, Section, Warning } from "ui/parts.js";
import { Capabilities } from "ui/posture.js";
import { worstFirst } from "ui/ranking.js";
import { distinct, number, spaced } from "ui/words.js";

export const builtName = (built) => built.name ?? "(unnamed)";
const isFollowed = (built) => built.followed !== false && built.tools.every((tool) => tool.followed);
const NotFollowed = () => html`<${Badge} tone="doubt">not followed to the end<//>`;

export function Openness({ of: { open, test } }) {
  if (test) return html`<${Badge}>test code<//>`;
  if (open === null) return html`<${Badge} tone="doubt">may be open<//>`;
  return open ? html`<${Badge} tone="high">open<//>` : html`<${Badge}>not open<//>`;
}

function Effects({ of: effects }) {
  const kinds = (some) => distinct(some.map((effect) => effect.kind)).sort();
  return html`<${Capabilities} names=${kinds(effects)} steered=${kinds(effects.filter((effect) => effect.steered))} />`;
}

export const BuiltEffects = ({ of: built }) => html`
  <${Effects} of=${built.tools.flatMap((tool) => tool.effects)} />${!isFollowed(built) && html`<${NotFollowed} />`}`;

export const BUILT_COLUMNS = {
  Server: (built) => html`<strong>${builtName(built)}</strong><${Place} of=${built} />`,
  Network: (built) => html`<${Openness} of=${built} />`,
  Tools: (built) => `${number(built.tools.length)}${built.followed === false ? "+" : ""}`,
  "Can do": (built) => html`<${BuiltEffects} of=${built} />`,
};

const Tool = ({ tool }) => html`
  <strong>${tool.name}</strong> ${!tool.followed && html`<${NotFollowed} />`}
  <div><${Place} of=${tool} /></div>
  ${tool.effects.map((effect) => html`<div><${Effects} of=${[effect]} /><${Place} of=${effect} /></div>`)}
  ${tool.followed && !tool.effects.length && html`<div class="note">No effect was found.</div>`}`;

const concerns = ({ effects, followed }) => [effects.some((effect) => effect.steered), effects.length > 0, !followed];

export const BuiltPanel = ({ built, facts, children }) => html`
  <h2>${builtName(built)}</h2>
  <p><${Openness} of=${built} /><${BuiltEffects} of=${built} /></p>
  <${Facts} rows=${{
    ...facts,
    Where: html`<${Place} of=${built} />`,
    Transports: built.transports.map(spaced),
    Ports: built.ports?.map(String),
    "Started as": codeLines(built.identities),
  }} />
  <${Note}>
    Open: it listens beyond loopback with no authentication. Steered: an argument of the tool chooses the
    ${" "}command, path, SQL or host.
  <//>
  ${built.followed === false && html`<${Warning}>It may have more tools than were found.<//>`}
  ${children}
  <${Section} title="Tools" items=${worstFirst(built.tools, concerns)}
    each=${(tool) => html`<${Tool} tool=${tool} />`} />`;
