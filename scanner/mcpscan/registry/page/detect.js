// Scans an agent's code on request, and says what changed.

import { call, useSession } from "page/api.js";
import { Check, fault, Field, Form } from "page/forms.js";
import { useState } from "preact/hooks";
import { html } from "ui/html.js";
import { Badge, Problem } from "ui/parts.js";
import { count, distinct } from "ui/words.js";

const METHODS = {
  code_scan: ["Code", true],
  dependencies: ["Dependencies", true],
  config_files: ["Config files", true],
  runtime: ["Running processes", false],
  claude_desktop: ["Claude Desktop", false],
};

function summaryOf(result) {
  if (result.status === "failed") return "The scan failed, and nothing was removed.";
  const found = `Found ${count(result.merged_results.detected_servers.length, "server")}.`;
  return result.dry_run ? `${found} Dry run: nothing was stored.`
    : `${found} Registered ${result.registered_count}, mapped ${result.mapped_count}.`;
}

function Result({ result }) {
  const { findings, ...connections } = result.changes;
  return html`
    <div id="result" class="callout fix" role="status">
      <strong>${summaryOf(result)}</strong>
      ${Object.entries(connections).flatMap(([kind, items]) => items.map((item) => html`
        <div><${Badge}>${kind}<//>${item.identity ?? item.name}</div>`))}
      ${findings.map((finding) => html`<div><${Badge} tone=${finding.severity}>new<//>${finding.message}</div>`)}
      ${distinct(result.detection_results.flatMap((run) => run.errors)).map((error) => html`<${Problem}>${error}<//>`)}
    </div>`;
}

export function Detect({ agent }) {
  const { methods, refresh } = useSession(), [result, setResult] = useState();

  async function detect(values) {
    if (values.agent_code_path?.trim() === "") throw fault("agent_code_path", "Enter the git URL or folder to scan.");
    setResult();
    const body = {
      agent_code_path: values.agent_code_path,
      detection_methods: Object.fromEntries(Object.keys(METHODS).map((name) => [name, name in values])),
      auto_register: "auto_register" in values,
      dry_run: "dry_run" in values,
    };
    setResult(await call("POST", `agents/${agent.id}/mcp-servers/detect-intelligent`, { body }).finally(refresh));
  }
  const method = ([name, [label, isUsual]]) => html`
    <${Check} name=${name} defaultChecked=${isUsual} disabled=${!methods[name]}>
      ${label}${!methods[name] && " (turned off by the operator)"}
    <//>`;
  const options = html`
    <details>
      <summary>Options for Detect</summary>
      ${!agent.code_repository && html`<${Field} label="Git URL or path to scan once" name="agent_code_path" />`}
      <fieldset><legend>Look in</legend>${Object.entries(METHODS).map(method)}</fieldset>
      <fieldset>
        <legend>Result</legend>
        <${Check} name="auto_register" defaultChecked>Register new servers<//>
        <${Check} name="dry_run">Dry run<//>
      </fieldset>
    </details>`;
  return html`
    <${Form} action="Detect" busy="Detecting…" onSubmit=${detect} beside=${options} />
    ${result && html`<${Result} result=${result} />`}`;
}
