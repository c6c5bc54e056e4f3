# What a server does with files for its own sake, which is no effect of the tool that sets it off.
# Each pattern is tried on whole names in snake case, and covers all that the function calls.
# An effect that an argument steers always counts.

# These write to the log: functions, and the classes or files whose functions all do.
log_functions: '(?:(?:write|append|debug|file)_)?log(?:_(?:to_file|file|debug|info|warn|warning|error))?|(?:emit|write|record)_audit\w*'
loggers: '(?:.*_)?(?:logger|logging)'
# Functions, classes and files that load settings or cache credentials. Their effect of that kind
# counts only if they are given an argument of the tool, or if the tool does nothing else.
upkeep:
  file_read: '(?:.*_)?(?:(?:kube)?configs?|configuration|settings|dotenv|credentials?|creds|tokens?|o?auth|certs?|tls)(?:_.*)?'
  file_write: '(?:.*_)?(?:credentials?|creds|tokens?|o?auth)(?:_.*)?'
# The same holds for reading a file whose path is in a variable or a field with such a name.
key_files: '(?:.*_)?(?:(?:private|ssh|api)_key|key_(?:file|path)|ca|certs?|certificate|credentials?|token)(?:_.*)?'
