// What is on show lives in the address, so that a reload, Back or a colleague gets the same.
// Its fields are `tab`, `q` (the search), `page`, `open` (what the panel shows) and a tab's filters.

import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { html } from "ui/html.js";

const Address = createContext();
const read = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const useAddress = () => useContext(Address);
export const wordsOf = (search = "") => search.toLowerCase().split(/\s+/).filter(Boolean);

// `open` is a kind of panel and the keys of its subject.
export const target = (kind, ...keys) => [kind, ...keys].map(encodeURIComponent).join("/");

export function opened({ open = "" }) {
  try {
    return open.split("/").map(decodeURIComponent);
  } catch {
    return ["unknown"];
  }
}

export function WithAddress({ children }) {
  const [address, setAddress] = useState(read);
  // Counts requests for the panel, since asking again for the same one must move the focus too.
  const [openings, setOpenings] = useState(0);
  useEffect(() => {
    const follow = () => setAddress(read());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  function visit(fields, how = "pushState") {
    const hash = `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
    if (hash !== location.hash) history[how](null, "", hash);
    setAddress(read());
  }
  const value = {
    address,
    openings,
    visit,
    change: (fields) => visit({ ...read(), ...fields }),
    filter: (fields) => visit({ ...read(), page: "", part: "", ...fields }, "replaceState"),
    open(subject) {
      visit({ ...read(), open: subject });
      setOpenings((count) => count + 1);
    },
  };
  return html`<${Address.Provider} value=${value}>${children}<//>`;
}
