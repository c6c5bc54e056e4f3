// The audit log's rows.

import { moment } from "page/common.js";
import { html } from "ui/html.js";
import { Badge } from "ui/parts.js";
import { place, spaced } from "ui/words.js";

const TONES = { opened: "high", failed: "high", abandoned: "high", widened: "medium", added: "low", fixed: "good" };

function detailsOf({ details }) {
  const versions = details.versions?.join(", ");
  const edits = Object.keys(details.new ?? {}).map((name) =>
    `${spaced(name)}: ${details.old[name] ?? "none"} → ${details.new[name] ?? "none"}`);
  return [
    details.before ? `${details.before.join(", ") || "unpinned"} → ${versions || "unpinned"}` : versions,
    details.message && `${details.severity}: ${details.message} ${place(details)}`,
    details.gains && `${[details.name, details.identity].filter(Boolean).join(" → ")}: ${details.gains.join(", ")}`,
    details.scope && `${details.name} (${details.scope})`,
    ...edits,
    details.code_repository,
    details.error,
    details.commit && `at ${details.commit.slice(0, 12)}`,
  ].filter(Boolean).join("; ");
}

export const AUDIT_COLUMNS = {
  When: (entry) => moment(entry.at),
  Action: ({ action }) => html`<${Badge} tone=${TONES[action.split(".")[1]]}>${action}<//>`,
  Subject: (entry) => html`
    <strong>${[entry.agent_name, entry.identity].filter(Boolean).join(" → ")}</strong>
    <span class="note">${detailsOf(entry)}</span>`,
  By: ({ token, trigger }) => token ?? html`<span class="note">${trigger}</span>`,
};
