// Forms that say in words what is wrong, and confirmations.

import { createContext } from "preact";
import { useContext, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { html } from "ui/html.js";
import { Problem } from "ui/parts.js";

const Faults = createContext({});

// For a mistake that the page sees by itself.
export const fault = (name, problem) => Object.assign(new Error(problem), { fields: { [name]: problem } });

export function Form({ action, busy = action, tone = "primary", onSubmit, beside, children }) {
  const [error, setError] = useState(), [isBusy, setBusy] = useState(false), form = useRef();
  useLayoutEffect(() => {
    const invalid = form.current.querySelector("[aria-invalid=true]");
    invalid?.closest("details")?.setAttribute("open", "");
    invalid?.focus();
  }, [error]);

  async function submit(event) {
    event.preventDefault();
    if (isBusy) return;
    setBusy(true);
    setError();
    await Promise.resolve(Object.fromEntries(new FormData(form.current))).then(onSubmit).catch(setError);
    setBusy(false);
  }
  const faults = Object.entries(error?.fields ?? {});
  const withoutField = faults.filter(([name]) => !form.current.elements.namedItem(name)).map(([, text]) => text);
  const problems = faults.length ? withoutField : [error?.message].filter(Boolean);
  // The button is not `disabled` while it waits, since that would drop the focus.
  return html`
    <form ref=${form} novalidate onSubmit=${submit}>
      <${Faults.Provider} value=${error?.fields ?? {}}>
        ${children}
        <div class="actions">
          <button class=${tone} aria-disabled=${isBusy}>${isBusy ? busy : action}</button>${beside}
        </div>
      <//>
      ${problems.map((text) => html`<${Problem}>${text}<//>`)}
    </form>`;
}

export function Field({ label, name, hint, ...attributes }) {
  const id = useId(), problem = useContext(Faults)[name];
  return html`
    <div class="field bad">
      <label for=${id}>${label}</label>
      <input id=${id} name=${name} autocomplete="off" spellcheck=${false} aria-invalid=${Boolean(problem)}
        aria-describedby="${id}-about" ...${attributes} />
      <div id="${id}-about">
        ${problem && html`<p class="fault" role="alert">${problem}</p>`}
        ${hint && html`<p class="note">${hint}</p>`}
      </div>
    </div>`;
}

export const Check = ({ type = "checkbox", children, ...attributes }) =>
  html`<label class="check"><input type=${type} ...${attributes} /><span>${children}</span></label>`;

// A button that asks before it acts. Cancel has the focus.
export function Confirmed({ action, question, onConfirm, children }) {
  const dialog = useRef(), id = useId(), [isAsking, setAsking] = useState(false);
  useLayoutEffect(() => {
    if (!isAsking) return;
    dialog.current.showModal();
    dialog.current.querySelector("[type=button]").focus();
  }, [isAsking]);
  return html`
    <button type="button" class="bad" onClick=${() => setAsking(true)}>${action}</button>
    ${isAsking && html`
      <dialog ref=${dialog} aria-labelledby=${id} onClose=${() => setAsking(false)}>
        <h2 id=${id}>${question}</h2>
        <p>${children}</p>
        <${Form} action=${action} tone="bad" onSubmit=${onConfirm}
          beside=${html`<button type="button" onClick=${() => dialog.current.close()}>Cancel</button>`} />
      </dialog>`}`;
}
