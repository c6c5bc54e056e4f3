// The registry's page.

import { Answered, download, useAnswer, useSession, withQuery } from "page/api.js";
import { Panel } from "page/panels.js";
import { TITLE, WithSession } from "page/session.js";
import { TABS } from "page/tabs.js";
import { render } from "preact";
import { useMemo, useState } from "preact/hooks";
import { opened, useAddress, WithAddress } from "ui/address.js";
import { html } from "ui/html.js";
import { offsetOf, PAGE_SIZE } from "ui/list.js";
import { modelOf } from "ui/model.js";
import { Problem } from "ui/parts.js";
import { Shell, tabName } from "ui/shell.js";

function Account() {
  const { token, scope, isAdmin, signOut } = useSession(), { open } = useAddress();
  return html`
    <div class="actions end">
      <span class="note wide-only">${token} (${scope})</span>
      <button type="button" class="link" onClick=${signOut}>Sign out</button>
      ${isAdmin && html`
        <button type="button" class="primary" onClick=${() => open("register")}>Register an agent</button>`}
    </div>`;
}

function Export({ route, query }) {
  const [error, setError] = useState();
  const save = () =>
    download(withQuery(route, { ...query, format: "csv" }), `${route}.csv`).then(() => setError(), setError);
  return html`
    <button type="button" class="end" onClick=${save}>Export CSV</button>
    ${error && html`<${Problem}>${error.message}<//>`}`;
}

function Page() {
  const { isAdmin, outage, problem } = useSession(), { address } = useAddress();
  const tabs = Object.fromEntries(Object.entries(TABS).filter(([, tab]) => isAdmin || !tab.isForAdmins));
  const tab = tabs[tabName(tabs, address)], hasQuestion = tab.hasQuestion?.(address) ?? true;
  const query = { search: address.q?.trim(), ...tab.filters?.(address) };
  const paging = { limit: PAGE_SIZE, offset: offsetOf(address.page) };
  const answer = useAnswer(hasQuestion && withQuery(tab.route, { ...query, ...paging }));
  const model = useMemo(() => tab === TABS.graph && answer.data && modelOf(answer.data), [answer.data]);
  const tools = html`
    ${tab.tools?.(model)}
    ${tab.hasCsv && hasQuestion && html`<${Export} key=${tab.route} route=${tab.route} query=${query} />`}`;
  return html`
    <${Shell} title=${TITLE} masthead=${html`<${Account} />`} tabs=${tabs} tools=${tools} isBusy=${answer.isBusy}
        panel=${html`<${Panel} subject=${opened(address)} model=${model} />`}>
      ${outage && html`<${Problem}>${outage} What is shown may be out of date.<//>`}
      ${problem && html`<${Problem}>${problem}.<//>`}
      ${hasQuestion && html`<${Answered} answer=${answer}>${(data) => tab.draw(data, model)}<//>`}
    <//>`;
}

render(html`<${WithAddress}><${WithSession}><${Page} /><//><//>`, document.getElementById("page"));
