// The small pieces that lists and panels are built from.

import { useState } from "preact/hooks";
import { useAddress } from "ui/address.js";
import { html } from "ui/html.js";
import { number, place } from "ui/words.js";

const SHOWN_AT_FIRST = 10, SHOWN_AT_ONCE = 100, SHOWN_IN_A_CELL = 3;

export const Badge = ({ tone = "plain", children }) => html`<span class="badge ${tone}">${children}</span>`;
export const Note = ({ children }) => html`<p class="note">${children}</p>`;
export const Problem = ({ children }) => html`<p class="callout bad" role="alert">${children}</p>`;
export const Warning = ({ children }) => html`<div class="callout doubt">${children}</div>`;
export const Gone = () => html`<h2>Not found</h2><${Note}>What this address names is not here.<//>`;

// A long path breaks after a slash where it can.
export const Code = ({ text }) =>
  html`<code>${text.split(/(?<=\/)/).map((piece) => html`${piece}<wbr />`)}</code>`;
export const Place = ({ of }) => html`<${Code} text=${place(of)} />`;
export const codeLines = (texts = []) => texts.map((text) => html`<div><${Code} text=${text} /></div>`);

export function Link({ to, children }) {
  const { open } = useAddress();
  return html`<button type="button" class="link" onClick=${() => open(to)}>${children}</button>`;
}

export function TabLink({ to, children, ...attributes }) {
  const { visit } = useAddress();
  return html`<button type="button" class="link" ...${attributes} onClick=${() => visit(to)}>${children}</button>`;
}

// A row with nothing to say is left out.
export function Facts({ rows }) {
  const known = Object.entries(rows).filter(([, value]) => value && value.length !== 0);
  const shown = (value) => (Array.isArray(value) && typeof value[0] === "string" ? value.join(", ") : value);
  return html`<dl>${known.map(([label, value]) => html`<dt>${label}</dt><dd>${shown(value)}</dd>`)}</dl>`;
}

// A titled list in a panel. A long one unfolds on request.
export function Section({ title, items, each }) {
  const [limit, setLimit] = useState(SHOWN_AT_FIRST);
  if (!items.length) return null;
  const hidden = items.length - limit;
  const toggle = () => setLimit(hidden > 0 ? limit + SHOWN_AT_ONCE : SHOWN_AT_FIRST);
  return html`
    <h3>${title} <span class="count">${number(items.length)}</span></h3>
    <ul class="cards">${items.slice(0, limit).map((item) => html`<li>${each(item)}</li>`)}</ul>
    ${items.length > SHOWN_AT_FIRST && html`
      <button type="button" class="link" onClick=${toggle}>
        ${hidden > 0 ? `Show ${Math.min(hidden, SHOWN_AT_ONCE)} more` : "Show fewer"}
      </button>`}`;
}

// The first few, for a table's cell.
export function Few({ texts }) {
  const more = texts.length - SHOWN_IN_A_CELL;
  return html`
    ${texts.slice(0, SHOWN_IN_A_CELL).map((text) => html`<div class="one-line" title=${text}>${text}</div>`)}
    ${more > 0 && html`<div class="note">and ${number(more)} more</div>`}`;
}
