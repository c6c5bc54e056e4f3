// The frame of both pages: tabs, a search box, the view and the panel, and where the focus goes.

import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { useAddress } from "ui/address.js";
import { html } from "ui/html.js";
import { number } from "ui/words.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity };

export const Masthead = ({ title, children }) => html`
  <div class="masthead">
    <h1><span class="product">mcpscan</span> ${title}</h1>
    ${children}
  </div>`;

// The first tab, where the address names none that exists.
export const tabName = (tabs, { tab }) => (Object.hasOwn(tabs, tab) ? tab : Object.keys(tabs)[0]);

function Tabs({ tabs, current }) {
  const { address, visit } = useAddress();
  const chosen = useRef();
  useEffect(() => chosen.current.scrollIntoView({ block: "nearest", inline: "center" }), [current]);
  return html`
    <nav aria-label="Views">
      ${Object.entries(tabs).map(([name, { label, size, hasSearch = true }]) => html`
        <button type="button" key=${name} ref=${name === current ? chosen : null}
            aria-pressed=${name === current} onClick=${() => visit({ tab: name, q: hasSearch && address.q })}>
          ${label}${size > 0 && html` <span class="count">${number(size)}</span>`}
        </button>`)}
    </nav>`;
}

function Search() {
  const { address, filter } = useAddress();
  return html`
    <input id="search" type="search" maxlength="400" aria-label="Search" value=${address.q ?? ""}
      placeholder="Search names, packages, files" onInput=${(event) => filter({ q: event.target.value })} />`;
}

// The arrow keys go from one row or box to the next.
function stepThrough(event) {
  if (!(event.key in STEPS) || !event.target.matches("[data-step]")) return;
  const stops = [...event.currentTarget.querySelectorAll("[data-step]")];
  const index = stops.indexOf(event.target) + STEPS[event.key];
  stops[Math.max(0, Math.min(index, stops.length - 1))].focus();
  event.preventDefault();
}

// Takes the focus when it opens, and gives it back when it closes.
function Panel({ children }) {
  const { address, openings, change } = useAddress();
  const panel = useRef(), opener = useRef();
  const close = () => change({ open: "" });
  useLayoutEffect(() => {
    const active = document.activeElement;
    if (active !== document.body && !panel.current.contains(active)) opener.current = active;
    panel.current.scrollTop = 0;
    (panel.current.querySelector("[data-first]") ?? panel.current).focus();
  }, [address.open, openings]);
  useLayoutEffect(() => {
    const onKey = (event) => event.key === "Escape" && !event.target.closest("dialog") && close();
    document.addEventListener("keydown", onKey);
    return () => {
      document.removeEventListener("keydown", onKey);
      // After this render, since on a phone the opener stays hidden until the panel has gone.
      queueMicrotask(() => {
        if (document.activeElement !== document.body) return;
        (opener.current?.isConnected ? opener.current : document.getElementById("view"))?.focus();
      });
    };
  }, []);
  return html`
    <aside id="details" ref=${panel} tabindex="-1" aria-label="Details">
      <button type="button" class="close" onClick=${close}>Close</button>
      <div key=${address.open}>${children}</div>
    </aside>`;
}

export function Shell({ title, masthead, tabs, tools, panel, isBusy, children }) {
  const { address } = useAddress();
  const { open, ...listed } = address, current = tabName(tabs, address), view = useRef();
  useLayoutEffect(() => view.current.scrollTo(0, 0), [JSON.stringify(listed)]);
  useEffect(() => {
    document.title = `${tabs[current].label} · ${title}`;
  }, [current]);
  return html`
    <header>
      <${Masthead} title=${title}>${masthead}<//>
      <${Tabs} tabs=${tabs} current=${current} />
    </header>
    <main>
      <div class="toolbar">${tabs[current].hasSearch !== false && html`<${Search} />`}${tools}</div>
      <section id="view" ref=${view} tabindex="0" aria-label=${tabs[current].label} aria-busy=${Boolean(isBusy)}
          onKeyDown=${stepThrough}>
        <div key=${current}>${children}</div>
      </section>
      ${open && html`<${Panel}>${panel}<//>`}
    </main>`;
}
