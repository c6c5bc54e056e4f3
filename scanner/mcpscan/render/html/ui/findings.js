// Findings: their rows, their filter and their panel.

import { useAddress } from "ui/address.js";
import { html } from "ui/html.js";
import { Badge, codeLines, Facts, Link, Note, Place, Section } from "ui/parts.js";
import { SeverityBadge } from "ui/posture.js";
import { place, SEVERITIES } from "ui/words.js";

export const chosenSeverities = ({ severity = "" }) => SEVERITIES.filter((name) => severity.split(",").includes(name));

// Why it does not count, if it does not.
export function excuse({ state, suppressed, new: isNew }) {
  if (state === "fixed") return "Fixed";
  if (suppressed !== null) return `Suppressed: ${suppressed}`;
  return isNew === false ? "Already in the base" : null;
}

export const FINDING_COLUMNS = {
  Severity: (finding) => html`<${SeverityBadge} of=${finding.severity} />`,
  Finding: (finding) => html`
    <strong>${finding.title || finding.rule}</strong>
    <span class="note">${finding.message}</span>
    ${excuse(finding) && html`<span class="note"><em>${excuse(finding)}</em></span>`}
    ${finding.explanation && html`<span class="note"><em>Explained by a model</em></span>`}`,
  Where: (finding) => html`<${Place} of=${finding} />`,
};

export function SeverityFilter() {
  const { address, filter } = useAddress();
  const chosen = chosenSeverities(address);
  const toggled = (name) => SEVERITIES.filter((other) => chosen.includes(other) !== (other === name)).join(",");
  return html`
    <div class="choices" role="group" aria-label="Severity">
      ${SEVERITIES.map((name) => html`
        <button type="button" aria-pressed=${chosen.includes(name)}
            onClick=${() => filter({ severity: toggled(name) })}>
          ${name}
        </button>`)}
    </div>`;
}

export const FindingLinks = ({ findings, opens, title = "Findings" }) => html`
  <${Section} title=${title} items=${findings} each=${(finding) => html`
    <${SeverityBadge} of=${finding.severity} /><${Link} to=${opens(finding)}>${finding.title || finding.rule}<//>
    <div>${finding.message}</div>
    <${Place} of=${finding} />`} />`;

// What a model wrote. Its links are text, like the rest.
function Explanation({ of: { explanation, explanation_error: error } }) {
  if (!explanation) return error && html`<${Note}>Not explained: ${error}.<//>`;
  const bodies = {
    text: (lines) => lines.map((line) => html`<p>${line}</p>`),
    list: (lines) => html`<ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>`,
    code: (lines) => html`<pre>${lines.join("\n")}</pre>`,
  };
  return html`
    <details class="explanation">
      <summary>Explanation, written by a model</summary>
      <${Note}>${explanation.notice}<//>
      ${explanation.parts.map(([heading, kind, lines]) => html`<h3>${heading}</h3>${bodies[kind](lines)}`)}
    </details>`;
}

export const FindingPanel = ({ finding, facts, advice }) => html`
  <h2>${finding.title || finding.rule}</h2>
  <p><${SeverityBadge} of=${finding.severity} />${excuse(finding) && html`<${Badge}>${excuse(finding)}<//>`}</p>
  <p>${finding.message}</p>
  <div class="callout fix"><strong>Fix</strong><div>${finding.remediation || "Its policy gives no advice."}</div></div>
  <${Facts} rows=${{
    Where: html`<${Place} of=${finding} />`,
    Related: codeLines(finding.related.map(place)),
    ...facts,
    Rule: finding.rule,
    Weakness: finding.cwe,
    Id: html`<code>${finding.id}</code>`,
  }} />
  <${Explanation} of=${finding} />
  ${advice && html`<${Note}>${advice}<//>`}`;
