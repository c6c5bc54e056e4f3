// Making and revoking tokens.

import { call, useSession } from "page/api.js";
import { moment } from "page/common.js";
import { Check, Confirmed, fault, Field, Form } from "page/forms.js";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAddress } from "ui/address.js";
import { html } from "ui/html.js";
import { Badge, Warning } from "ui/parts.js";

const SCOPES = {
  read: "sees the inventory, and changes nothing",
  upload: "only uploads reports, as CI does",
  admin: "does everything, and makes tokens",
};

function Revoke({ token }) {
  const { refresh } = useSession();
  async function revoke() {
    await call("DELETE", `tokens/${token.id}`);
    await refresh();
    // The row goes, and the focus must not go with it.
    requestAnimationFrame(() => document.getElementById("view")?.focus());
  }
  return html`
    <${Confirmed} action="Revoke" question=${`Revoke ${token.name}?`} onConfirm=${revoke}>
      Whatever uses this token is refused from now on.
    <//>`;
}

export const TOKEN_COLUMNS = {
  Token: (token) => html`<strong>${token.name}</strong>`,
  Scope: ({ scope }) => html`<${Badge} tone=${scope === "admin" ? "strong" : "plain"}>${scope}<//>`,
  Made: (token) => moment(token.created_at),
  Action: (token) => html`<${Revoke} key=${token.id} token=${token} />`,
};

export function TokenTools() {
  const { open } = useAddress();
  return html`
    <span class="note">The one that the registry was started with, “operator”, is not listed.</span>
    <button type="button" class="primary end" onClick=${() => open("token")}>New token</button>`;
}

function Issued({ issued }) {
  const secret = useRef();
  useLayoutEffect(() => {
    secret.current.focus();
    getSelection().selectAllChildren(secret.current);
  }, []);
  return html`
    <h2>${issued.name}</h2>
    <${Warning}>Copy this token now. It is not shown again.<//>
    <code class="secret" ref=${secret} tabindex="0">${issued.token}</code>`;
}

export function TokenForm() {
  const { refresh } = useSession(), [issued, setIssued] = useState();
  async function make(body) {
    if (!body.name.trim()) throw fault("name", "Give the token a name.");
    setIssued(await call("POST", "tokens", { body }));
    await refresh();
  }
  if (issued) return html`<${Issued} issued=${issued} />`;
  return html`
    <h2>New token</h2>
    <${Form} action="Create token" onSubmit=${make}>
      <${Field} label="Name" name="name" hint="The audit log shows it beside what the token did." data-first />
      <fieldset>
        <legend>Scope</legend>
        ${Object.entries(SCOPES).map(([scope, meaning]) => html`
          <${Check} type="radio" name="scope" value=${scope} defaultChecked=${scope === "read"}>
            <strong>${scope}</strong> ${meaning}
          <//>`)}
      </fieldset>
    <//>`;
}
