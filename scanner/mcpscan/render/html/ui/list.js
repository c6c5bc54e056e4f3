// Tables, and the pages that long ones are cut into.

import { useAddress } from "ui/address.js";
import { html } from "ui/html.js";
import { count, number } from "ui/words.js";

export const PAGE_SIZE = 50;

export function offsetOf(page, size = PAGE_SIZE) {
  const index = Number.parseInt(page, 10) - 1;
  return index > 0 ? index * size : 0;
}

// As the registry's API answers. An address from when the list was longer gets its last page.
export function pageOf(all, page, limit = PAGE_SIZE) {
  const offset = Math.min(offsetOf(page, limit), offsetOf(Math.ceil(all.length / limit), limit));
  return { items: all.slice(offset, offset + limit), total: all.length, offset, limit };
}

export function Empty({ children }) {
  const { address } = useAddress();
  return html`<p class="empty">${address.q?.trim() ? `Nothing here matches “${address.q.trim()}”.` : children}</p>`;
}

// `columns` maps each heading to what draws its cell. A row opens the panel that `opens` names,
// and the cell under the heading `main` is the button for that.
export function Table({ items, columns, main, opens, empty }) {
  const { address, open } = useAddress();
  if (!items.length) return html`<${Empty}>${empty}<//>`;
  const headings = Object.keys(columns);
  const subjects = items.map((item) => opens?.(item));

  function row(item, index) {
    // Keyed by its subject, a row keeps the focus when a refresh moves it. Some rows share one.
    const subject = subjects[index], isOnly = subject && subjects.indexOf(subject) === subjects.lastIndexOf(subject);
    const cell = (heading) => {
      const content = columns[heading](item);
      if (heading !== main) return html`<td data-heading=${heading}>${content || null}</td>`;
      const button = subject && html`<button type="button" data-step>${content}</button>`;
      return html`<td class="main">${button || content}</td>`;
    };
    const choose = (event) => {
      // Dragging over a path to copy it is not a request for the panel.
      const { isCollapsed, anchorNode } = getSelection();
      if (event.detail > 0 && !isCollapsed && event.currentTarget.contains(anchorNode)) return;
      event.currentTarget.querySelector("[data-step]").focus({ preventScroll: true });
      open(subject);
    };
    const state = subject && (isOnly && subject === address.open ? "opens chosen" : "opens");
    const key = isOnly ? subject : item.id ?? index;
    return html`<tr key=${key} class=${state} onClick=${subject && choose}>${headings.map(cell)}</tr>`;
  }
  return html`
    <table>
      <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>${items.map(row)}</tbody>
    </table>`;
}

// `field` is the one in the address that holds the page's number.
export function Pager({ page: { total, offset, limit }, noun, nouns, field = "page" }) {
  const { change } = useAddress();
  if (!total) return null;
  const current = offset / limit + 1, last = Math.ceil(total / limit);
  const step = (label, to, isPossible) => {
    const turn = () => {
      change({ part: "", [field]: to > 1 && to });
      document.getElementById("view").focus();
    };
    return html`<button type="button" disabled=${!isPossible} onClick=${turn}>${label}</button>`;
  };
  const isWhole = last === 1 && current === 1;
  const range = isWhole || current > last ? "" : `${number(offset + 1)}–${number(Math.min(offset + limit, total))} of `;
  return html`
    <div class="pager">
      <span role="status">${range}${count(total, noun, nouns)}</span>
      ${!isWhole && step("Previous", Math.min(current - 1, last), current > 1)}
      ${!isWhole && step("Next", current + 1, current < last)}
    </div>`;
}

export const List = ({ page, noun, nouns, ...table }) => html`
  <div><${Table} ...${table} items=${page.items} /><${Pager} page=${page} noun=${noun} nouns=${nouns} /></div>`;
