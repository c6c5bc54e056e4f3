// A report or a company at a glance. What was not understood is always shown beside what was found.

import { html } from "ui/html.js";
import { Badge, TabLink, Warning } from "ui/parts.js";
import { count, number, SEVERITIES, spaced, sum } from "ui/words.js";

// For each kind of gap: its noun, what is wrong with it, and where it is listed.
const GAPS = {
  failed: ["agent", "whose last scan failed", { tab: "agents", q: "failed" }],
  pending: ["agent", "not scanned yet", { tab: "agents", q: "pending" }],
  unread: ["file or folder", "not read in full", { tab: "warnings" }, "files or folders"],
  unresolved: ["client", "whose server was not found", { tab: "warnings", q: "unresolved-client" }],
  unchecked: ["look-up", "of advisories that failed", { tab: "warnings", q: "lookup-failed" }],
  dynamic: ["server", "chosen at run time", { tab: "servers", q: "dynamic" }],
  unclassified: ["server", "with no known capabilities", { tab: "servers", q: "unclassified" }],
  unfollowed: ["built server", "whose tools were not followed to the end", { tab: "built" }],
  maybe_open: ["built server", "that may be open to the network", { tab: "built" }],
  unjudged: ["changed file", "not judged in full", { tab: "warnings" }],
  uncompared: ["kind of fact", "that the base did not record, and so not compared", null, "kinds of fact"],
  outdated: ["report", "too old to list built servers"],
  narrowed: ["scan", "that left out files or methods"],
  warnings: ["other warning", "", { tab: "warnings" }],
};

export const SeverityBadge = ({ of }) => html`<${Badge} tone=${of}>${of}<//>`;

export const FindingCounts = ({ findings }) => SEVERITIES.filter((name) => findings[name]).map((name) =>
  html`<${Badge} tone=${name}>${number(findings[name])} ${name}<//>`);

export function Verdict({ posture: { findings, gaps, counts } }) {
  const { unread, ...others } = gaps, doubts = sum(Object.values(others));
  const isClean = !unread && !doubts && !counts.excused && !sum(Object.values(findings));
  return html`
    <${FindingCounts} findings=${findings} />
    ${unread && html`<${Badge} tone="doubt">Warning: ${count(unread, "file")} unread<//>`}
    ${doubts > 0 && html`<${Badge} tone="doubt">${number(doubts)} not understood<//>`}
    ${counts.excused && html`<${Badge}>${count(counts.excused, "finding")} not counted<//>`}
    ${isClean && html`<${Badge} tone="good">No findings<//>`}`;
}

// `unknown` is true for a server with none known, or counts such servers.
export const Capabilities = ({ names, steered = [], unknown }) => html`
  ${names.map((name) => html`
    <${Badge} tone=${name === "shell" || steered.includes(name) ? "strong" : "plain"}>
      ${spaced(name)}${steered.includes(name) && ", steered"}
    <//>`)}
  ${unknown > 0 && html`<${Badge} tone="doubt">${unknown !== true && `${number(unknown)} `}unclassified<//>`}`;

export function Gaps({ gaps, isLinked = true }) {
  const lines = Object.entries(GAPS).filter(([kind]) => gaps[kind]).map(([kind, [noun, fault, to, nouns]]) => {
    const counted = count(gaps[kind], noun, nouns);
    return html`<li>${to && isLinked ? html`<${TabLink} to=${to}>${counted}<//>` : counted} ${fault}</li>`;
  });
  return lines.length > 0 && html`
    <${Warning}><strong>Not understood, so there may be more than is shown</strong><ul>${lines}</ul><//>`;
}

export function Tiles({ posture: { findings, counts }, shellAgents }) {
  const serious = sum([findings.critical, findings.high]);
  const tile = (value, label, tone, to) => html`
    <${TabLink} to=${to} class="tile ${value ? tone : "plain"}"><strong>${number(value ?? 0)}</strong> ${label}<//>`;
  return html`
    <div class="tiles">
      ${tile(serious, "Critical and high findings", "high", { tab: "findings", severity: "critical,high" })}
      ${tile(findings.medium, "Medium findings", "medium", { tab: "findings", severity: "medium" })}
      ${tile(shellAgents, "Agents known to run commands", "strong", { tab: "agents", q: "shell" })}
      ${tile(counts.open, `Open, of ${count(counts.built ?? 0, "built server")}`, "high", { tab: "built" })}
    </div>`;
}

// A block of an overview, with the way to all of it.
export const Digest = ({ title, total, to, children }) => html`
  <div class="digest">
    <h2>${title}</h2>
    ${to && total > 0 && html`<${TabLink} to=${to}>All ${number(total)}<//>`}
  </div>
  ${children}`;
