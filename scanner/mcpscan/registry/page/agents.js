// A registered agent: its panel, and the forms that register and edit one.

import { Answered, call, useAnswer, useSession, withQuery } from "page/api.js";
import {
  Able, moment, opensAgent, opensAgentsBuilt, opensServer, opensStoredFinding, Standing, Use,
} from "page/common.js";
import { Detect } from "page/detect.js";
import { Confirmed, fault, Field, Form } from "page/forms.js";
import { useMemo } from "preact/hooks";
import { target, useAddress } from "ui/address.js";
import { BuiltEffects, builtName, Openness } from "ui/built.js";
import { FindingLinks } from "ui/findings.js";
import { html } from "ui/html.js";
import { modelOf } from "ui/model.js";
import { Route, tellingRoutes } from "ui/nodes.js";
import { Code, Facts, Link, Place, Problem, Section, TabLink } from "ui/parts.js";
import { Gaps } from "ui/posture.js";
import { number, serverLabel } from "ui/words.js";

const FINDINGS_IN_A_PANEL = 5;

function whatMayBeScanned({ folders, hosts }) {
  const allowed = [
    folders.length && `a folder under ${folders.join(" or ")}`,
    hosts.length && `a git URL on ${hosts.join(" or ")}`,
  ].filter(Boolean);
  return allowed.length ? `Allowed: ${allowed.join(", or ")}. Leave it empty if CI uploads the reports.`
    : "This registry may scan no folder or git host. Leave it empty, and have CI upload the reports.";
}

export function AgentForm({ agent }) {
  const session = useSession(), { open } = useAddress();
  async function save({ code_repository: written, ...values }) {
    if (!values.name.trim()) throw fault("name", "Give the agent a name.");
    const repository = written.trim() || null;
    // An agent whose folder has gone can still be renamed.
    const body = repository === agent?.code_repository ? values : { ...values, code_repository: repository };
    const saved = await (agent ? call("PATCH", `agents/${agent.id}`, { body }) : call("POST", "agents", { body }));
    await session.refresh();
    open(opensAgent(saved));
  }
  const cancel = agent && html`<button type="button" onClick=${() => open(opensAgent(agent))}>Cancel</button>`;
  return html`
    <h2>${agent ? `Edit ${agent.name}` : "Register an agent"}</h2>
    <${Form} action=${agent ? "Save" : "Register"} onSubmit=${save} beside=${cancel}>
      <${Field} label="Name" name="name" defaultValue=${agent?.name} data-first />
      <${Field} label="Git URL or path" name="code_repository" defaultValue=${agent?.code_repository}
        hint=${whatMayBeScanned(session)} />
      <${Field} label="Type" name="type" defaultValue=${agent?.type ?? "ai_agent"} />
    <//>`;
}

function Actions({ agent }) {
  const { refresh } = useSession(), { open, change } = useAddress();
  async function remove() {
    await call("DELETE", `agents/${agent.id}`);
    change({ open: "" });
    await refresh();
  }
  return html`
    <div class="actions">
      <button type="button" onClick=${() => open(target("edit", agent.id))}>Edit</button>
      <${Confirmed} action="Remove" question=${`Remove ${agent.name}?`} onConfirm=${remove}>
        Its connections and findings go with it. Its entries in the audit log stay.
      <//>
    </div>`;
}

function WorstFindings({ agent, page }) {
  return html`
    <${FindingLinks} findings=${page.items} opens=${opensStoredFinding} title="Worst findings" />
    ${page.total > page.items.length && html`
      <${TabLink} to=${{ tab: "findings", agent: agent.id }}>All ${number(page.total)} findings<//>`}`;
}

function FromReport({ agent, report }) {
  const model = useMemo(() => modelOf(report), [report]);
  const route = (item) => html`
    <${Route} model=${model} route=${item} holder=${model.nameOf(item.agent)}
      source=${item.server && model.nameOf(item.server)} />`;
  const built = (item) => html`
    <${Link} to=${opensAgentsBuilt({ agent_id: agent.id, id: item.id })}>${builtName(item)}<//>
    <div><${Openness} of=${item} /><${BuiltEffects} of=${item} /></div>`;
  return html`
    <${Section} title="Warnings" items=${report.diagnostics}
      each=${(item) => html`<${Place} of=${item} /><div>${item.message}</div>`} />
    <${Section} title="Can do, by route" items=${tellingRoutes(model, report.routes)} each=${route} />
    <${Section} title="Builds" items=${report.definitions ?? []} each=${built} />`;
}

export function AgentPanel({ agent }) {
  const { isAdmin } = useSession();
  const report = useAnswer(`agents/${agent.id}/report`);
  const findings = useAnswer(withQuery("findings", { agent_id: agent.id, limit: FINDINGS_IN_A_PANEL }));
  const talksTo = (use) => html`<${Link} to=${opensServer(use)}>${serverLabel(use)}<//><${Use} use=${use} />`;
  return html`
    <h2>${agent.name}</h2>
    <p><${Standing} agent=${agent} /></p>
    ${agent.error && html`
      <${Problem}>
        The last scan failed: ${agent.error}.${agent.detected_at && " What follows is from an earlier one."}
      <//>`}
    <${Facts} rows=${{
      Repository: agent.code_repository ? html`<${Code} text=${agent.code_repository} />` : "None: CI uploads",
      Scanned: moment(agent.detected_at),
      Commit: agent.commit?.slice(0, 12),
      "Can do": agent.posture?.capabilities.length > 0 && html`<${Able} posture=${agent.posture} />`,
      Type: agent.type,
      Id: html`<code>${agent.id}</code>`,
    }} />
    ${isAdmin && html`<div class="manage"><${Actions} agent=${agent} /><${Detect} agent=${agent} /></div>`}
    ${agent.posture && html`<${Gaps} gaps=${agent.posture.gaps} isLinked=${false} />`}
    <${Answered} answer=${findings}>${(page) => html`<${WorstFindings} agent=${agent} page=${page} />`}<//>
    <${Answered} answer=${report}>${(data) => html`<${FromReport} agent=${agent} report=${data} />`}<//>
    <${Section} title="Talks to" items=${agent.talks_to} each=${talksTo} />`;
}
