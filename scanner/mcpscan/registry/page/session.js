// Signing in and out, and watching for changes to the inventory.

import { call, Session, storedToken } from "page/api.js";
import { fault, Field, Form } from "page/forms.js";
import { useEffect, useState } from "preact/hooks";
import { html } from "ui/html.js";
import { Problem } from "ui/parts.js";
import { Masthead } from "ui/shell.js";

export const TITLE = "Agent registry";
const POLL_MS = 1000;

const Outside = ({ children }) =>
  html`<header><${Masthead} title=${TITLE} /></header><main class="sign-in">${children}</main>`;

function SignIn({ reason, onSignedIn }) {
  async function signIn(values) {
    const token = values.token.trim();
    if (!/^[!-~]+$/.test(token)) throw fault("token", token ? "A token has no spaces or accents." : "Enter a token.");
    await call("GET", "status", { token });
    onSignedIn(token);
  }
  return html`
    <${Outside}>
      <h2>Sign in</h2>
      ${reason && html`<${Problem}>${reason}<//>`}
      <${Form} action="Sign in" onSubmit=${signIn}>
        <${Field} label="Token" name="token" type="password"
          hint="Ask an admin, or use the one that the registry was started with. This tab keeps it until closed." />
      <//>
    <//>`;
}

export function WithSession({ children }) {
  const [{ token, reason }, setSignIn] = useState({ token: storedToken.get() });
  const [status, setStatus] = useState(), [outage, setOutage] = useState();
  // Counts outages, after each of which whatever failed meanwhile is asked again.
  const [outages, setOutages] = useState(0);

  function switchTo(next, why) {
    storedToken.set(next);
    setStatus();
    setSignIn({ token: next, reason: why });
  }
  async function refresh() {
    try {
      const next = await call("GET", "status");
      setStatus((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next));
      setOutage();
    } catch (error) {
      if (!storedToken.get()) return;
      if (error.status === 401) return switchTo(null, error.message);
      setOutage(error.message);
    }
  }
  useEffect(() => {
    if (outage) return () => setOutages((count) => count + 1);
  }, [Boolean(outage)]);
  useEffect(() => {
    if (!token) return;
    let timer, isOn = true;
    const poll = async (isFirst) => {
      if (isFirst || !document.hidden) await refresh();
      if (isOn) timer = setTimeout(poll, POLL_MS);
    };
    poll(true);
    return () => {
      isOn = false;
      clearTimeout(timer);
    };
  }, [token]);

  if (!token) return html`<${SignIn} reason=${reason} onSignedIn=${switchTo} />`;
  if (!status) return outage && html`<${Outside}><${Problem}>${outage}<//><//>`;
  const session = {
    ...status,
    revision: `${status.revision} ${outages}`,
    isAdmin: status.scope === "admin",
    outage,
    refresh,
    signOut: () => switchTo(null),
  };
  return html`<${Session.Provider} value=${session}>${children}<//>`;
}
