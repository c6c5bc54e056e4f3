# How a server entry is recognised where no dialect or library says that it is one.
# Keys and values are compared in lower case, with everything but letters and digits removed.

# The spellings of each field. The first that is present counts.
fields:
  name: [name, servername, serverlabel, id, serverid, slug, label, displayname, title]
  transport_from:
    [transport, transporttype, transportmode, connectiontype, protocol, servertype, mcptype,
     mcptransport, type, tooltype, kind, mode]
  command: [command, cmd, executable, commandline, fullcommand, mcpcommand, servercommand,
            stdiocommand, mcpservercommand]
  args: [args, arguments, commandargs, cmdargs, argv, mcpargs, serverargs, stdioargs,
         mcpserverargs]
  cwd: [cwd, workingdirectory, workingdir, workdir]
  url:
    [mcpurl, mcpserverurl, mcpendpoint, mcpuri, mcpserveruri, serverendpoint, serverurl, httpurl,
     sseurl, streamablehttpurl, wsurl,
     remoteurl, endpointurl, url, serveruri, uri, sseendpoint, endpoint, baseurl, address,
     defaulturl, connectionstring, connectionurl]
  env_names: [env, envs, environment, environmentvariables, envvars, stdioenv]
  header_names:
    [headers, header, httpheaders, customheaders, additionalheaders, requestheaders, headersfrom]
  secrets:
    [authorizationtoken, authorization, accesstoken, authtoken, bearertoken, apikey, token,
     clientsecret]
  enabled: [enabled, enable, isenabled, active, isactive]
  disabled: [disabled, isdisabled]
  allowed_tools:
    [allowedtools, includetools, includedtools, enabledtools, toolnames, toolfilter, toolallowlist,
     allowtools, allowlist, availabletools, include, tools]
  auto_approve: [autoapprove, alwaysallow, trust]
  approval: [requireapproval, requiretoolapproval]

# A row may keep its command or URL one level down, under one of these or under a transport's name.
wrappers:
  [server, config, configuration, transport, connection, params, parameters, serverparams,
   connectionparams, serverconfig, mcpconfig, transportconfig, transportoptions, options, remote,
   spec, settings, launch, args, endpoint, toolconfig, toolkitconfig]
# What may follow a transport's name there, as in `stdio_config`.
wrapper_endings: '(?:config|configuration|params|options|settings|server|transport|connection)$'

# In a name, a package or a URL, this says MCP.
says_mcp: '(?i)mcp(?!us?\b)|model[-_ .]?context[-_ .]?protocol'
# A name that says MCP and has one of these words is for servers to connect to.
lists_servers: '(?i)servers|clients|connections|connectors|presets|catalog|upstreams|mcps(?![a-z])|urls|uris|endpoints'
# So is a type or a variable of this name, in a file that builds no server of its own.
names_one_server: '(?i)^(?!_?(?:start|launch|run|serve|listen)).*mcp(?:stdio|sse|s?http|streamable(?:http)?)?server'
# In a list with such a name, a row counts if it is at an MCP endpoint or fetches an MCP package.
lists_tools: '(?i)tools|toolkits|toolsets|extensions|integrations'
# A list with such a name holds patterns for servers that are defined elsewhere.
lists_matchers: '(?i)allow|deny|denied|block|exclude|permission'
# In `mcp/configs/`, the folder above says what the files are about.
config_folders: 'conf|configs?|servers|presets|templates|defaults|definitions|catalog|registry'
# Packages that say MCP and are tools for a server's author.
tooling: 'inspector|conformance|create-|/sdk|mcp-use|mcp-framework|mcp-publisher|mcpb|^mcp(?:\[|@|$)'
# Transports that little else has. `http` and the like count only under a name that says MCP.
distinctive_transports:
  [stdio, sse, streamablehttp, streamable, httpstreamable, httpstream, mcp, mcpserver, mcpstdio,
   mcpsse, mcphttp]
# These say only that the server is reached over the network.
vague_transports: [remote]
# Values of `type` or `kind` for what speaks another protocol, or is a task, hook or link.
other_types:
  [openapi, rest, graphql, grpc, a2a, acp, lsp, webhook, shell, process, command, script, node,
   python, debugpy, npm, git, website, link, page, doc, docs, article, openai, anthropic]

# A row with any of these keys starts, hosts or publishes a server, and does not connect to it.
serving_keys:
  # containers and process managers
  [image, build, ports, containername, volumemounts, dependson, healthcheck, restart, autorestart,
   replicas, replicacount, script, instances, volumes, networks, extends, expose,
   # an editor's tasks and a build tool's targets
   request, problemmatcher, executor, cmds,
   # a server's own settings
   listen, addr, listenaddr, listenaddress, bind, bindaddress, publicurl, mountpath, statelesshttp,
   # registries' and bundles' manifests
   registrytype, registryname, entrypoint, commandfunction,
   # a test's or a probe's request
   method]
# Nothing below one of these keys is an entry.
serving_containers:
  [containers, initcontainers, scripts, tasks, hooks, lsp, lspservers, languageservers, packages,
   repository, dependencies, devdependencies, livenessprobe, readinessprobe, startupprobe,
   healthcheck, ingress, remotes, openapi, examples, example, links, authentication, oauth, oauth2,
   oidc, nav, navigation, sidebar, menu, footer]
# In these, a command is a program to start, whatever it is called.
process_tables: [services, processes, programs, apps, targets, jobs, commands, steps]
# What a server or a client relies on. Its place under `mcp` does not make it a server.
other_services:
  [auth, authorization, issuer, jwks, registry, marketplace, database, db, redis,
   postgres, cache, storage, telemetry, otel, tracing, metrics, health, docs, documentation, homepage,
   icon, logo, source, author, llm, model, embedding, api, backend, webhook, callback, cors]
# A string under such a key is shown to people or to a model, whatever it holds.
prose_keys: >-
  (?:descriptions?|placeholder|examples?|samples?|help|hint|tips?|tooltip|text|messages?|prompts?|instructions?|code|snippet|readme|outputs?|results?|response|body|notes?|usage|label|title)$
# A URL on one of these hosts is a page about a server.
page_hosts:
  [github.com, gitlab.com, raw.githubusercontent.com, npmjs.com, pypi.org, hub.docker.com,
   youtube.com, medium.com]
# So is the one that a row also gives under one of these keys.
page_keys: [docs, docsurl, documentation, homepage, website]
# So is one like these, unless it ends as an MCP endpoint does.
page_urls: '//(?:docs\.|modelcontextprotocol\.io)|/(?:docs?|blog)/|\.(?:html?|md|png|svg|json|ya?ml)$'
