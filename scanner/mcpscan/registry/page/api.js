// Calls to the API, and answers that stay current while the inventory changes.

import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { html } from "ui/html.js";
import { Note, Problem } from "ui/parts.js";

const TYPING_MS = 150;

// Holds the answer of `GET /status`, with `refresh` and `signOut`.
export const Session = createContext();
export const useSession = () => useContext(Session);

export const storedToken = {
  get: () => sessionStorage.getItem("token"),
  set: (token) => (token ? sessionStorage.setItem("token", token) : sessionStorage.removeItem("token")),
};

// What the command line does too: text must not hide or reorder what is beside it.
const INVISIBLE = /[\p{Cc}\p{Cf}\u2028\u2029]/gu;
const visible = (_, value) => (typeof value !== "string" ? value
  : value.replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0).toString(16)}}`));

// A reviver slows the parser several times over, and most answers hold nothing for it to do.
const parsed = (text) => JSON.parse(text, text.includes("\\") || text.search(INVISIBLE) >= 0 ? visible : undefined);

// A refusal is thrown, with its `status` and what is wrong with each of its `fields`.
async function send(method, path, { body, token = storedToken.get() } = {}) {
  const response = await fetch(`api/v1/${path}`, {
    method,
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
  }).catch(() => Promise.reject(new Error("The registry does not answer.")));
  if (response.ok) return response;
  const { detail = `The registry answered ${response.status}.`, fields } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail), { status: response.status, fields });
}

export async function call(method, path, options) {
  const text = await (await send(method, path, options)).text();
  return text && parsed(text);
}

export async function download(path, name) {
  const href = URL.createObjectURL(await (await send("GET", path)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export const withQuery = (path, fields) =>
  `${path}?${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;

// The last answer stays on show while the same route is asked again, so that the focus stays too.
export function useAnswer(path) {
  const { revision } = useSession();
  const [answer, setAnswer] = useState({});
  const isSameRoute = Boolean(path) && answer.path?.split("?")[0] === path.split("?")[0];
  const isAnswered = answer.path === path;
  // A further change waits for the answer under way, or a busy registry would never show one.
  const isCurrent = isAnswered && answer.revision === revision;
  useEffect(() => {
    if (!path || isCurrent) return;
    let isWanted = true;
    const timer = setTimeout(async () => {
      const result = await call("GET", path).then((data) => ({ data }), (error) => ({ error }));
      if (isWanted) setAnswer({ path, revision, ...result });
    }, isSameRoute && !isAnswered ? TYPING_MS : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path, answer, isCurrent]);
  return { ...(isSameRoute && answer), isBusy: Boolean(path) && !isAnswered };
}

// Draws an answer with `children`, once there is one.
export function Answered({ answer: { data, error }, children }) {
  if (error) return html`<${Problem}>${error.message}<//>`;
  return data ? children(data) : html`<${Note}>Loading…<//>`;
}
