# Widely used MCP servers, the libraries that are not servers, and advisories.
# Identities are those of docs/identity.md. One that ends in `/*` also covers all below it.
# Capabilities are a model's judgement of what a server's tools can do.

capabilities:
  [file_read, file_write, shell, browser, database, network, messaging, cloud, payments]

# A dependency that is not listed below is a server if its whole name, or the name's last part,
# matches one of the first patterns and none of the second.
server_patterns:
  - "@modelcontextprotocol/server-*"
  - "github.com/modelcontextprotocol/server-*"
  - "mcp-server-*"
  - "*-mcp-server"
not_server_patterns:
  ["@types/*", "types-*", "create-*", "*-sdk", "*-framework", "*-template", "*-utils", "*-types"]

# client: connects to servers (and may also build them). adapter: hands a server's tools to a
# framework. framework: an agent framework or model SDK with MCP support of its own.
# server: builds servers. tool: inspects, relays or manages them.
sdks:
  client:
    - pypi:mcp
    - pypi:fastmcp
    - pypi:fastmcp-slim
    - pypi:mcp-use
    - pypi:databricks-mcp
    - npm:@modelcontextprotocol/sdk
    - npm:@modelcontextprotocol/client
    - npm:mcp-use
    - npm:@mcp-use/client
    - npm:@huggingface/mcp-client
    - npm:use-mcp
    - go:github.com/modelcontextprotocol/go-sdk
    - go:github.com/mark3labs/mcp-go
    - go:github.com/metoro-io/mcp-golang
    - go:github.com/ThinkInAIXYZ/go-mcp
    - go:trpc.group/trpc-go/trpc-mcp-go
    - maven:io.modelcontextprotocol.sdk/mcp
    - maven:io.modelcontextprotocol.sdk/mcp-core
    - maven:io.modelcontextprotocol.sdk/mcp-spring-webflux
    - maven:org.springframework.experimental/spring-ai-mcp-core
    - maven:org.springframework.ai/spring-ai-starter-mcp-client
    - maven:org.springframework.ai/spring-ai-starter-mcp-client-webflux
    - maven:org.springframework.ai/spring-ai-mcp-client-spring-boot-starter
    - maven:org.springframework.ai/spring-ai-mcp-client-webflux-spring-boot-starter
    - maven:dev.langchain4j/langchain4j-mcp
    - maven:io.quarkiverse.langchain4j/quarkus-langchain4j-mcp
    - maven:io.modelcontextprotocol/kotlin-sdk
    - nuget:ModelContextProtocol
    - nuget:ModelContextProtocol.Core
    - nuget:mcpdotnet
  adapter:
    - pypi:langchain-mcp-adapters
    - pypi:llama-index-tools-mcp
    - pypi:mcp-haystack
    - pypi:mcpadapt
    - pypi:crewai-tools
    - pypi:autogen-ext
    - npm:@ai-sdk/mcp
    - npm:@langchain/mcp-adapters
    - npm:@mastra/mcp
    - npm:@genkit-ai/mcp
    - npm:genkitx-mcp
    - npm:@llamaindex/tools
    - npm:@tanstack/ai-mcp
    - go:github.com/cloudwego/eino-ext/components/tool/mcp
    - go:github.com/cloudwego/eino-ext/components/tool/mcp/officialmcp
    - maven:org.springframework.ai/spring-ai-mcp
    - maven:org.springframework.experimental/spring-ai-mcp
    - nuget:ModelContextProtocol-SemanticKernel
    - nuget:AgentFrameworkToolkit.Tools.ModelContextProtocol
  framework:
    - pypi:ag2
    - pypi:agent-framework
    - pypi:agent-framework-core
    - pypi:agentscope
    - pypi:agno
    - pypi:anthropic
    - pypi:atomic-agents
    - pypi:autogen-agentchat
    - pypi:azure-ai-agents
    - pypi:azure-ai-projects
    - pypi:beeai-framework
    - pypi:camel-ai
    - pypi:claude-agent-sdk
    - pypi:claude-code-sdk
    - pypi:crewai
    - pypi:deepagents
    - pypi:dspy
    - pypi:fast-agent-mcp
    - pypi:github-copilot-sdk
    - pypi:google-adk
    - pypi:huggingface-hub
    - pypi:langchain
    - pypi:langgraph
    - pypi:langroid
    - pypi:litellm
    - pypi:livekit-agents
    - pypi:mcp-agent
    - pypi:mistralai
    - pypi:openai
    - pypi:openai-agents
    - pypi:pipecat-ai
    - pypi:praisonaiagents
    - pypi:pydantic-ai
    - pypi:pydantic-ai-slim
    - pypi:qwen-agent
    - pypi:semantic-kernel
    - pypi:smolagents
    - pypi:strands-agents
    - pypi:upsonic
    - npm:@anthropic-ai/claude-agent-sdk
    - npm:@anthropic-ai/sdk
    - npm:@github/copilot-sdk
    - npm:@google/adk
    - npm:@inngest/agent-kit
    - npm:@iqai/adk
    - npm:@mastra/core
    - npm:@mcp-use/agent
    - npm:@openai/agents
    - npm:@openai/agents-core
    - npm:@strands-agents/sdk
    - npm:@voltagent/core
    - npm:agents
    - npm:ai
    - npm:ai-sdk-provider-claude-code
    - npm:openai
    - go:github.com/anthropics/anthropic-sdk-go
    - go:github.com/firebase/genkit/go
    - go:github.com/github/copilot-sdk/go
    - go:github.com/gollem-dev/gollem
    - go:github.com/m-mizutani/gollem
    - go:github.com/openai/openai-go
    - go:google.golang.org/adk
    - go:trpc.group/trpc-go/trpc-agent-go
    - maven:com.google.adk/google-adk
    - nuget:Microsoft.Agents.AI
    - nuget:Microsoft.Agents.AI.OpenAI
    - nuget:Microsoft.SemanticKernel
  server:
    - npm:@modelcontextprotocol/server
    - npm:@modelcontextprotocol/server-legacy
    - npm:@modelcontextprotocol/node
    - npm:@modelcontextprotocol/express
    - npm:@modelcontextprotocol/hono
    - npm:@modelcontextprotocol/fastify
    - npm:@voltagent/mcp-server
    - npm:fastmcp
    - npm:mcp-handler
    - pypi:fastapi-mcp
    - pypi:django-mcp-server
    - maven:io.modelcontextprotocol.sdk/mcp-spring-webmvc
    - maven:org.springframework.ai/spring-ai-starter-mcp-server
    - maven:org.springframework.ai/spring-ai-starter-mcp-server-webmvc
    - maven:org.springframework.ai/spring-ai-starter-mcp-server-webflux
    - maven:org.springframework.ai/spring-ai-mcp-server-spring-boot-starter
    - maven:org.springframework.ai/spring-ai-mcp-server-webmvc-spring-boot-starter
    - maven:org.springframework.ai/spring-ai-mcp-server-webflux-spring-boot-starter
    - maven:io.quarkiverse.mcp/quarkus-mcp-server-stdio
    - maven:io.quarkiverse.mcp/quarkus-mcp-server-sse
    - maven:io.quarkiverse.mcp/quarkus-mcp-server-http
    - nuget:ModelContextProtocol.AspNetCore
    - nuget:Microsoft.Azure.Functions.Worker.Extensions.Mcp
  tool:
    - npm:@modelcontextprotocol/inspector
    - npm:@modelcontextprotocol/conformance
    - npm:mcp-remote
    - npm:mcp-proxy
    - npm:supergateway
    - pypi:mcp-proxy
    - pypi:mcp-proxy-for-aws

# `tools` holds only names that point to that one server.
servers:
  - name: filesystem
    identities:
      - npm:@modelcontextprotocol/server-filesystem
      - oci:mcp/filesystem
      - command:mcp-server-filesystem
    capabilities: [file_read, file_write]
    tools: [read_text_file, list_allowed_directories]
  - name: fetch
    identities:
      - pypi:mcp-server-fetch
      - module:mcp_server_fetch
      - oci:mcp/fetch
      - command:mcp-server-fetch
    capabilities: [network]
    tools: [fetch]
  - name: git
    identities: [pypi:mcp-server-git, module:mcp_server_git, oci:mcp/git, command:mcp-server-git]
    capabilities: [file_read, file_write]
    tools: [git_status, git_log]
  - name: time
    identities:
      - pypi:mcp-server-time
      - module:mcp_server_time
      - oci:mcp/time
      - command:mcp-server-time
    tools: [convert_time]
  - name: memory
    identities: [npm:@modelcontextprotocol/server-memory, oci:mcp/memory, command:mcp-server-memory]
    capabilities: [database]
    tools: [create_entities, read_graph]
  - name: sequential-thinking
    identities:
      - npm:@modelcontextprotocol/server-sequential-thinking
      - oci:mcp/sequentialthinking
      - command:mcp-server-sequential-thinking
    tools: [sequentialthinking]
  - name: everything
    identities: [npm:@modelcontextprotocol/server-everything, command:mcp-server-everything]
  - name: github
    identities:
      - oci:ghcr.io/github/github-mcp-server
      - command:github-mcp-server
      - "url:https://api.githubcopilot.com/mcp/*"
      - "go:github.com/github/github-mcp-server/*"
    capabilities: [network, cloud]
    tools: [pull_request_read, get_me]
  - name: gitlab
    identities: [url:https://gitlab.com/api/v4/mcp, npm:@zereight/mcp-gitlab]
    capabilities: [network, cloud]
  - name: azure-devops
    identities: [npm:@azure-devops/mcp, "url:https://mcp.dev.azure.com/*"]
    capabilities: [network, cloud]
    tools: [core_list_projects]
  - name: playwright
    identities: [npm:@playwright/mcp, oci:mcp/playwright, oci:mcr.microsoft.com/playwright/mcp]
    # Its default tool browser_run_code_unsafe runs any code in the server's process.
    capabilities: [browser, network, shell]
    tools: [browser_navigate, browser_snapshot]
  - name: chrome-devtools
    identities: [npm:chrome-devtools-mcp]
    capabilities: [browser, network]
    tools: [performance_start_trace]
  - name: desktop-commander
    identities: [npm:@wonderwhy-er/desktop-commander]
    capabilities: [shell, file_read, file_write]
    tools: [start_process, edit_block]
  - name: serena
    identities: [git:github.com/oraios/serena, pypi:serena-agent]
    capabilities: [shell, file_read, file_write]
    tools: [find_symbol]
  - name: context7
    identities: [npm:@upstash/context7-mcp, url:https://mcp.context7.com/mcp]
    capabilities: [network]
    tools: [resolve-library-id, query-docs]
  - name: deepwiki
    identities: [url:https://mcp.deepwiki.com/mcp, url:https://mcp.deepwiki.com/sse]
    capabilities: [network]
    tools: [read_wiki_structure]
  - name: gitmcp
    identities: ["url:https://gitmcp.io/*"]
    capabilities: [network]
  - name: microsoft-learn
    identities: [url:https://learn.microsoft.com/api/mcp]
    capabilities: [network]
    tools: [microsoft_docs_search]
  - name: huggingface
    identities: [url:https://huggingface.co/mcp]
    capabilities: [network]
  - name: brave-search
    identities: [npm:@brave/brave-search-mcp-server, oci:mcp/brave-search]
    capabilities: [network]
    tools: [brave_web_search]
  - name: tavily
    identities: [npm:tavily-mcp, url:https://mcp.tavily.com/mcp]
    capabilities: [network]
    tools: [tavily_search]
  - name: exa
    identities: [npm:exa-mcp-server, url:https://mcp.exa.ai/mcp]
    capabilities: [network]
    tools: [web_search_exa]
  - name: firecrawl
    identities:
      - npm:firecrawl-mcp
      - url:https://mcp.firecrawl.dev/v2/mcp
      - "url:https://mcp.firecrawl.dev/*"
    capabilities: [network, browser]
    tools: [firecrawl_scrape]
  - name: brightdata
    identities: [npm:@brightdata/mcp, url:https://mcp.brightdata.com/mcp]
    capabilities: [network, browser]
    tools: [scrape_as_markdown]
  - name: apify
    identities: [npm:@apify/actors-mcp-server, url:https://mcp.apify.com]
    capabilities: [network, cloud]
  - name: duckduckgo
    identities: [pypi:duckduckgo-mcp-server, oci:mcp/duckduckgo, connector:duckduckgo]
    capabilities: [network]
  - name: airbnb
    identities: [npm:@openbnb/mcp-server-airbnb]
    capabilities: [network]
  - name: notion
    identities: [url:https://mcp.notion.com/mcp, npm:@notionhq/notion-mcp-server]
    capabilities: [network]
  - name: linear
    identities: [url:https://mcp.linear.app/mcp, url:https://mcp.linear.app/sse]
    capabilities: [network]
  - name: atlassian
    identities: [url:https://mcp.atlassian.com/v1/mcp]
    capabilities: [network]
  - name: mcp-atlassian
    identities: [pypi:mcp-atlassian, oci:ghcr.io/sooperset/mcp-atlassian]
    capabilities: [network, file_write]
    tools: [jira_search]
  - name: figma
    identities: [npm:figma-developer-mcp]
    capabilities: [network, file_write]
    tools: [get_figma_data]
  - name: sentry
    identities:
      - url:https://mcp.sentry.dev/mcp
      - npm:@sentry/mcp-server
      - url:https://mcp.sentry.dev/sse
    capabilities: [network]
    tools: [analyze_issue_with_seer]
  - name: grafana
    identities: [pypi:mcp-grafana, oci:grafana/mcp-grafana, oci:mcp/grafana]
    capabilities: [network]
    tools: [query_prometheus]
  - name: slack
    identities: [npm:slack-mcp-server]
    capabilities: [messaging, network]
    tools: [conversations_add_message]
  - name: google-workspace
    identities: [pypi:workspace-mcp]
    capabilities: [messaging, network]
    tools: [send_gmail_message]
  - name: stripe
    identities: [npm:@stripe/mcp, url:https://mcp.stripe.com]
    capabilities: [payments, network]
    tools: [retrieve_balance]
  - name: paypal
    identities: ["url:https://mcp.paypal.com/*", npm:@paypal/mcp]
    capabilities: [payments, network]
  - name: supabase
    identities: [npm:@supabase/mcp-server-supabase, url:https://mcp.supabase.com/mcp]
    capabilities: [database, cloud]
    tools: [apply_migration]
  - name: postgres-pro
    identities: [pypi:postgres-mcp, oci:crystaldba/postgres-mcp]
    capabilities: [database]
    tools: [analyze_db_health]
  - name: mongodb
    identities: [npm:mongodb-mcp-server, oci:mongodb/mongodb-mcp-server]
    capabilities: [database, cloud]
    tools: [insert-many]
  - name: redis
    identities: [pypi:redis-mcp-server, oci:mcp/redis]
    capabilities: [database]
    tools: [scan_keys]
  - name: aws
    identities: [url:https://aws-mcp.us-east-1.api.aws/mcp]
    capabilities: [cloud, network]
  - name: aws-docs
    identities: [pypi:awslabs-aws-documentation-mcp-server]
    capabilities: [network]
    tools: [read_documentation]
  - name: azure
    identities: [npm:@azure/mcp, oci:mcr.microsoft.com/azure-sdk/azure-mcp]
    capabilities: [cloud, network]
  - name: kubernetes
    identities: [npm:mcp-server-kubernetes, oci:mcp/kubernetes]
    capabilities: [cloud, shell]
    tools: [kubectl_get, exec_in_pod]
  - name: terraform
    identities: [oci:hashicorp/terraform-mcp-server]
    capabilities: [cloud, network]
    tools: [search_providers]

  # Archived by their maintainers. Where the notice names no successor, it is the likely one.
  - name: github
    identities: [npm:@modelcontextprotocol/server-github, oci:mcp/github]
    capabilities: [network, cloud]
    tools: [push_files]
    archived: true
    successor: github
  - name: gitlab
    identities: [npm:@modelcontextprotocol/server-gitlab, oci:mcp/gitlab]
    capabilities: [network, cloud]
    tools: [create_merge_request]
    archived: true
    successor: gitlab
  - name: brave-search
    identities: [npm:@modelcontextprotocol/server-brave-search]
    capabilities: [network]
    tools: [brave_local_search]
    archived: true
    successor: brave-search
  - name: puppeteer
    identities: [npm:@modelcontextprotocol/server-puppeteer, oci:mcp/puppeteer]
    capabilities: [browser, network]
    tools: [puppeteer_navigate]
    archived: true
    successor: playwright
  - name: postgres
    identities: [npm:@modelcontextprotocol/server-postgres, oci:mcp/postgres]
    capabilities: [database]
    archived: true
  - name: sqlite
    identities: [pypi:mcp-server-sqlite, oci:mcp/sqlite]
    capabilities: [database]
    tools: [append_insight]
    archived: true
  - name: redis
    identities: [npm:@modelcontextprotocol/server-redis]
    capabilities: [database]
    archived: true
    successor: redis
  - name: slack
    identities: [npm:@modelcontextprotocol/server-slack, oci:mcp/slack]
    capabilities: [messaging, network]
    tools: [slack_post_message]
    archived: true
    successor: github.com/zencoderai/slack-mcp-server
  - name: gdrive
    identities: [npm:@modelcontextprotocol/server-gdrive, oci:mcp/gdrive]
    capabilities: [network]
    archived: true
  - name: google-maps
    identities: [npm:@modelcontextprotocol/server-google-maps, oci:mcp/google-maps]
    capabilities: [network]
    tools: [maps_geocode]
    archived: true
  - name: sentry
    identities: [pypi:mcp-server-sentry, oci:mcp/sentry]
    capabilities: [network]
    tools: [get_sentry_issue]
    archived: true
    successor: sentry
  - name: aws-api
    identities: [pypi:awslabs-aws-api-mcp-server]
    capabilities: [cloud, network]
    tools: [call_aws]

# A selection up to August 2026, not a feed: only those with a CVE record or a Go report.
advisories:
  - id: CVE-2025-6514
    package: npm:mcp-remote
    affected: [">=0.0.5 <=0.1.15"]
    summary: A hostile server can run commands on the client
  - id: CVE-2025-49596
    package: npm:@modelcontextprotocol/inspector
    affected: ["<0.14.1"]
    summary: The proxy runs commands without authentication
  - id: CVE-2025-53109
    package: npm:@modelcontextprotocol/server-filesystem
    affected: ["<0.6.4", ">=2025.0.0 <2025.7.1"]
    summary: A symbolic link leads out of the allowed directories
  - id: CVE-2025-53110
    package: npm:@modelcontextprotocol/server-filesystem
    affected: ["<0.6.4", ">=2025.0.0 <2025.7.1"]
    summary: A shared name prefix leads out of the allowed directories
  - id: CVE-2025-66414
    package: npm:@modelcontextprotocol/sdk
    affected: ["<1.24.0"]
    summary: Servers built on it are open to DNS rebinding
  - id: CVE-2026-25536
    package: npm:@modelcontextprotocol/sdk
    affected: [">=1.10.0 <1.26.0"]
    summary: Servers built on it can send one client another's responses
  - id: CVE-2025-9611
    package: npm:@playwright/mcp
    affected: ["<0.0.40"]
    summary: Open to DNS rebinding
  - id: CVE-2025-53967
    package: npm:figma-developer-mcp
    affected: ["<0.6.3"]
    summary: Command injection
  - id: CVE-2025-53355
    package: npm:mcp-server-kubernetes
    affected: ["<2.5.0"]
    summary: Command injection
  - id: CVE-2025-53365
    package: pypi:mcp
    affected: ["<1.10.0"]
    summary: A client can crash servers built on it
  - id: CVE-2025-66416
    package: pypi:mcp
    affected: ["<1.23.0"]
    summary: Servers built on it are open to DNS rebinding
  - id: CVE-2026-32871
    package: pypi:fastmcp
    affected: ["<3.2.0"]
    summary: Server-side request forgery in the OpenAPI provider
  - id: CVE-2025-68145
    package: pypi:mcp-server-git
    # The CVE record says 2025.12.17, and the maintainers' advisory this.
    affected: ["<2025.12.18"]
    summary: Tools reach repositories other than the one given
  - id: CVE-2026-27825
    package: pypi:mcp-atlassian
    affected: ["<0.17.0"]
    summary: A caller can write any file
  - id: GO-2026-4569
    package: go:github.com/modelcontextprotocol/go-sdk
    affected: ["<1.3.1"]
    summary: Letter case is mishandled
  - id: GO-2026-5771
    package: go:github.com/modelcontextprotocol/go-sdk
    affected: ["<1.4.0"]
    summary: Servers built on it are open to DNS rebinding
  - id: GO-2026-4773
    package: go:github.com/modelcontextprotocol/go-sdk
    affected: ["<1.4.1"]
    summary: Servers built on it accept cross-site tool calls
  - id: GO-2026-5779
    package: go:github.com/github/github-mcp-server
    affected: [">=0.22.0 <1.1.2"]
    summary: Lockdown mode over HTTP mixes up users' clients
