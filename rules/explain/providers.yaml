# The services that can write explanations. `sdk` is the package that calls one.
# The user's settings override `timeout` (seconds), `concurrency`, `max_tokens` and `context_tokens`.

anthropic:
  sdk: anthropic
  model: claude-sonnet-5-6
  key_variable: ANTHROPIC_API_KEY
  address_variable: ANTHROPIC_BASE_URL
  address: https://api.anthropic.com
  token_parameter: max_tokens
  # It says so with HTTP 400, like any other refusal of a request.
  out_of_credit: credit balance is too low
  timeout: 180
  concurrency: 4

openai:
  sdk: openai
  model: gpt-6.2-sol
  key_variable: OPENAI_API_KEY
  address_variable: OPENAI_BASE_URL
  address: https://api.openai.com/v1
  token_parameter: max_completion_tokens
  takes_temperature: true
  # Otherwise the project's logging setting decides whether the exchange is kept.
  parameters: {store: false}
  timeout: 180
  concurrency: 4

ollama:
  sdk: openai
  local: true
  model: llama3.2
  address_variable: OLLAMA_BASE_URL
  address: http://localhost:11434
  api_path: /v1
  token_parameter: max_tokens
  takes_temperature: true
  # It samples within the schema's lengths and counts, which stops a small model from running on.
  takes_bounds: true
  missing_model_hint: fetch it with `ollama pull`
  # Its default with less than 24 GiB of video memory. What does not fit, it drops in silence.
  context_tokens: 4096
  max_tokens: 2048
  timeout: 600
  concurrency: 1
