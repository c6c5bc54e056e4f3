// Numbers, places and names, as both pages write them.

export const SEVERITIES = ["critical", "high", "medium", "low", "info"];

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun, nouns = `${noun}s`) => `${number(value)} ${value === 1 ? noun : nouns}`;
export const sum = (values) => values.reduce((total, value) => total + (value ?? 0), 0);
export const distinct = (values) => [...new Set(values)];
export const spaced = (name) => name.replaceAll("_", " ");
export const place = ({ path, line }) => (line ? `${path}:${line}` : path);
export const serverLabel = ({ identity, name }) =>
  identity === "dynamic" && name !== identity ? `dynamic (${name})` : identity;

// Both ends of a path or URL say more than its middle.
export function shortened(text, letters) {
  if (text.length <= letters) return text;
  const half = Math.max(1, Math.floor((letters - 1) / 2));
  return `${text.slice(0, half)}…${text.slice(-half)}`;
}
