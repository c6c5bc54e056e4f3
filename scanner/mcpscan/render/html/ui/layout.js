// Where the graph's boxes go: agents on the left by project, servers on the right beside their agents.

import { indexBy } from "ui/model.js";

export const BOX = 42;
const ROW = 50, HEADING = 32, MOST_PROJECTS_JOINED = 3, WIDEST = 1100;

export const inReadingOrder = (a, b) =>
  a.project.localeCompare(b.project) || a.path.localeCompare(b.path) || a.line - b.line;

// The left margin holds the arcs of delegations.
export function columnsIn(room) {
  const width = Math.min(room, WIDEST), margin = Math.min(48, width * 0.05);
  return {
    width,
    agent: { x: margin, width: width * 0.34 },
    server: { x: width * (width < 600 ? 0.46 : 0.54), width: width * (width < 600 ? 0.54 : 0.46) - 2 },
  };
}

// Gives each box its top. A server that many projects share gets a box in each of them.
export function layOut(agents, edges) {
  const projectOf = new Map(agents.map((agent) => [agent.id, agent.project]));
  const edgesFrom = indexBy(edges, "agent"), edgesTo = indexBy(edges, "server");
  const isCommon = (id) => new Set(edgesTo(id).map((edge) => projectOf.get(edge.agent))).size > MOST_PROJECTS_JOINED;
  const boxes = [], headings = [], tops = new Map(), ends = new Map();
  let y = 0;
  for (const [project, members] of Map.groupBy(agents.toSorted(inReadingOrder), (agent) => agent.project)) {
    headings.push({ project, y: y + HEADING - 10 });
    let left = y + HEADING, right = left;
    const drawnHere = new Set();
    const add = (id, top) => {
      boxes.push({ id, top, key: `${project} ${id}` });
      tops.set(id, top);
      drawnHere.add(id);
    };
    for (const agent of members) {
      const wanted = edgesFrom(agent.id).map((edge) => edge.server)
        .filter((id) => !drawnHere.has(id) && (!tops.has(id) || isCommon(id)));
      if (wanted.length) left = right = Math.max(left, right);
      add(agent.id, left);
      left += ROW;
      for (const id of wanted) {
        add(id, right);
        right += ROW;
      }
      for (const edge of edgesFrom(agent.id)) ends.set(edge, tops.get(edge.server) + BOX / 2);
    }
    y = Math.max(left, right);
  }
  return { boxes, headings, ends, middleOf: (id) => tops.get(id) + BOX / 2, height: y };
}
