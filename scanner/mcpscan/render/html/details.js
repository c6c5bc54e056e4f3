// The side panel: what is known about the chosen agent, server or connection.

function facts(rows) {
  const known = Object.entries(rows)
    .map(([label, value]) => [label, Array.isArray(value) ? value.join(", ") : value])
    .filter(([, value]) => value);
  return element("dl", {}, known.map(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]));
}

function evidenceFacts(item) {
  return facts({
    Where: place(item) + (item.test ? " (test)" : ""),
    "Found by": `${item.method} (${item.rule})`,
    Trace: item.trace.map(place).join("\n"),
    State: item.enabled === false && "disabled",
    Inferred: item.inferred && "from its shape: no client was seen to take it",
    Transport: item.transport,
    Runs: item.command && [item.command, ...item.args].join(" "),
    Target: item.target,
    Grants: item.grants,
    URL: item.url,
    Version: item.version,
    Registry: item.registry,
    Bridge: item.bridge && `${item.bridge} ${item.bridge_version ?? ""}`,
    Environment: item.env_var_names,
    Headers: item.header_names,
    Allowed: item.allowed_tools?.length === 0 ? "no tools" : item.allowed_tools,
    "Runs unasked": item.approved_tools,
    Approval: item.approval,
    Credentials: item.credentials.map((c) => `${c.name} (${c.source === "literal" ? "hard-coded" : "reference"})`),
  });
}

function detailsOf(choice, choose) {
  const link = (id) => element("button", { class: "link", onclick: () => choose({ id }) }, nameOf(id));
  const section = (title, items) => items.length > 0 && [element("h3", {}, title), items];
  const line = (...parts) => element("div", {}, parts);
  const edgeCard = (edge, end) => element("div", { class: "card" }, end && link(end),
    facts({ Confidence: `${edge.confidence} (${edge.methods.join(", ")})`, Tools: edge.tools }),
    edge.evidence.map(evidenceFacts));
  const findingCards = (findings) => section("Findings", findings.map((finding) =>
    element("div", { class: "card" }, badge(finding.severity), finding.message,
      facts({ Where: place(finding), Fix: finding.remediation, Rule: finding.rule, Id: finding.id }),
      explanationOf(finding))));

  if (!choice) return element("p", { class: "note" }, "Click an agent, a server or a line to see its evidence.");
  const { id, edge } = choice;
  if (edge) {
    return [
      element("h2", {}, link(edge.agent), " → ", link(edge.server)),
      edgeCard(edge),
      findingCards(findingsOnAgent(edge.agent).filter((finding) => finding.server === edge.server)),
    ];
  }
  if (servers.has(id)) {
    const server = servers.get(id), users = new Set(edgesTo(id).map((e) => e.agent));
    const indirect = [...withDelegators(users)].filter((agent) => !users.has(agent));
    return [
      element("h2", {}, server.name),
      facts({ Identity: server.identity, Why: server.reason, Likely: server.likely, "Deployed as": server.deployed_as, Package: server.purl, Capabilities: server.capabilities }),
      section("Used by", edgesTo(id).map((e) => edgeCard(e, e.agent))),
      section("Reached through delegation by", indirect.map((agent) => line(link(agent)))),
      findingCards(findingsOnServer(id)),
    ];
  }
  const agent = agents.get(id);
  const reached = [...withDelegates([id])].slice(1).flatMap(edgesFrom);
  return [
    element("h2", {}, agent.name),
    facts({ Kind: agent.kind, Framework: agent.framework, Project: agent.project, Where: place(agent), Permissions: agent.permission_mode }),
    section("Connects to", edgesFrom(id).map((e) => edgeCard(e, e.server))),
    section("Delegates to", delegationsFrom(id).map((d) => line(link(d.to)))),
    section("Also reaches", reached.map((e) => line(link(e.server), " via ", link(e.agent)))),
    findingCards(findingsOnAgent(id)),
  ];
}
