# How frameworks hand objects and settings to Java and C# code. Names have no package.

java:
  # Annotations of a field or a method that a container fills, and those that say which object.
  injecting: [Autowired, Inject, Resource]
  qualifiers: [Qualifier, Named, Resource]
  # Annotations of a method whose result the container hands out.
  providing: [Bean, Produces, Provides]
  # Methods that ask the container for the class that is their last argument.
  lookups: [getBean]
  # The container makes these from the application's settings. A rule matches each as a call.
  configured_types: [ToolCallbackProvider, SyncMcpToolCallbackProvider, AsyncMcpToolCallbackProvider,
                     McpSyncClient, McpAsyncClient]
  # Annotations that take text with `${name:default}` in it.
  setting_templates: [Value]
  # Annotations with the `name` and the `defaultValue` of a setting.
  setting_names: [ConfigProperty]
  # Annotations of a class whose fields are the settings under its `prefix`.
  setting_classes: [ConfigurationProperties, ConfigMapping]
  # Methods that take a setting's name, and perhaps its default last.
  setting_readers: [getProperty, getRequiredProperty]
  # Methods that fill an object, of the class that is their last argument, from a document.
  typed_loaders: [readValue, fromJson, parseObject]
  # Methods and classes that open a file of the `resources` folder.
  resource_readers: [getResourceAsStream, getResource, ClassPathResource]
  # A library's static methods that start a builder's chain, beside those that end in `Builder`.
  builder_starts: [sync, async]
  # A builder's methods that add to a list, or a key and a value to a map, and the name of that.
  builder_items: {arg: args, addTool: tools, tool: tools, tools: tools, toolCall: tools,
                  addMcpClient: mcpClients, addMcpServer: mcpServers,
                  defaultTools: tools, defaultToolCallbacks: tools}
  builder_entries: {addEnvVar: env, header: headers, setHeader: headers, addHeader: headers, defaultHeader: headers}
  # Those of them that may also take a tool's description and then its handler.
  builder_tools: [tool, toolCall]
  # A builder's methods whose argument is a function that sets a request's headers.
  request_customizers: [customizeRequest, httpRequestCustomizer]
  # Bills of materials that give their own version to every artifact of their group.
  uniform_boms: [spring-ai-bom, mcp-bom]

dotnet:
  # The project SDKs import these with no `using`. Extension methods are often declared in them.
  implicit_namespaces: [System, Microsoft.AspNetCore.Builder, Microsoft.Extensions.Configuration,
                        Microsoft.Extensions.DependencyInjection, Microsoft.Extensions.Hosting]
  # Methods whose last argument is an object for the container, or a function that makes one.
  registering: [AddSingleton, AddScoped, AddTransient, TryAddSingleton, TryAddScoped, AddKeyedSingleton]
  # Methods that fill the options class `<T>` from a section of the settings, then or in a later call.
  configuring: [Configure, AddOptions]
  # Methods that ask the container for a `<T>`.
  lookups: [GetRequiredService, GetService, GetRequiredKeyedService]
  options_types: [IOptions, IOptionsMonitor, IOptionsSnapshot]
  # Matches the name or the type of what is indexed by a setting's name.
  settings_holder: '(?i)(?:config(?:uration)?(?:root|manager)?|section|cfg|appsettings)$'
  # Methods that take a setting's name, and perhaps its default, with what they put before the name.
  setting_readers: {GetValue: "", GetSection: "", GetRequiredSection: "", GetConnectionString: "ConnectionStrings:"}
  # Methods that fill an object from a section.
  binding: [Bind, BindConfiguration]
