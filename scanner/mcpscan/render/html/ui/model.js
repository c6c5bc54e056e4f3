// A report with its indexes: who connects to what, what each agent can do, and what a search finds.

import { excuse } from "ui/findings.js";
import { distinct, serverLabel } from "ui/words.js";

export const isTestOnly = (edge) => edge.evidence.every((item) => item.test);
export const isDisabled = (edge) => edge.evidence.every((item) => item.enabled === false && !item.switch_ignored);
export const isInferred = (edge) => edge.evidence.every((item) => item.inferred);
export const isUnclassified = (server) => !server.capabilities.length;

export function indexBy(items, key) {
  const groups = Map.groupBy(items, (item) => item[key]);
  return (value) => groups.get(value) ?? [];
}

export function remembered(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

function textOf(value) {
  if (value === null || value === undefined || typeof value === "boolean") return "";
  return typeof value === "object" ? Object.values(value).map(textOf).join(" ") : String(value);
}

// Gives a function that keeps the items which have every word in what `describe` says of them.
export function searcher(describe = (item) => item) {
  const text = remembered((item) => textOf(describe(item)).toLowerCase());
  return (items, words) => items.filter((item) => words.every((word) => text(item).includes(word)));
}

// The starts and all that they lead to, nearest first.
function closure(starts, next) {
  const found = new Set(starts);
  for (const id of found) for (const other of next(id)) found.add(other);
  return found;
}

export function modelOf(report) {
  const byId = (items = []) => new Map(items.map((item) => [item.id, item]));
  const agents = byId(report.agents), servers = byId(report.servers);
  const open = report.findings.filter((finding) => !excuse(finding));
  const delegationsFrom = indexBy(report.delegations, "agent"), delegationsTo = indexBy(report.delegations, "to");
  const withDelegates = (ids) => closure(ids, (id) => delegationsFrom(id).map(({ to }) => to));
  const ownRoutes = indexBy(report.routes, "agent");
  const isUnknown = (route) => route.server !== null && isUnclassified(servers.get(route.server));

  const abilities = remembered((id) => {
    const routes = [...withDelegates([id])].flatMap(ownRoutes);
    return {
      routes,
      names: distinct(routes.flatMap((route) => route.capabilities)).sort(),
      steered: distinct(routes.flatMap((route) => route.steered)),
      unknown: distinct(routes.filter(isUnknown).map((route) => route.server)).length,
    };
  });
  return {
    report,
    agents,
    servers,
    definitions: byId(report.definitions),
    findings: byId(report.findings),
    edgesFrom: indexBy(report.edges, "agent"),
    edgesTo: indexBy(report.edges, "server"),
    findingsOnAgent: indexBy(open, "agent"),
    findingsOnServer: indexBy(open, "server"),
    delegationsFrom,
    withDelegates,
    withDelegators: (ids) => closure(ids, (id) => delegationsTo(id).map(({ agent }) => agent)),
    abilities,
    isUnknown,
    nameOf: (id) => agents.get(id)?.name ?? serverLabel(servers.get(id)),
  };
}
