# Programs that start other programs, and how to find the server among their arguments.
#
# commands  The program's name, with any subcommands.
# packages  Identities that provide the first of `commands`, so that `npx tsx` is `tsx`.
# operand   What the first argument that is not a flag names:
#             npm, pypi, oci, go   a package
#             script               a file or folder
#             file                 a file, or else one of the project's tasks
#             program              another command line
#             runner               another runner, or else one of the project's tasks
#             url                  the remote server of a bridge
#             none                 nothing (the default)
# flags     By what their value is:
#             switch       there is none (needed for letters that are run together, as in `-it`)
#             value        of no interest
#             pair         two values of no interest
#             package      the package, in place of the operand
#             module, script, url, connectors   the server
#             connector_tools   the tools that a gateway passes on
#             shell        a command line
#             inline       source code, so the runner itself is the server
#             directory    where a relative script is looked for
#             registry     another source of packages
#             env          NAME or NAME=value
#             header       Name: value
#             header_pair  a name, then a value
# other_flags          What an unlisted flag takes. By default, nothing.
#             value        a long one takes a value
#             unknown      it may take a value, so the server is `dynamic` if that would change it
# flags_after_operand  The runner also reads the flags that follow its operand, up to `--`.
# skip      How many arguments come before the operand.
# ignore_case          Flags are listed in lower case and match in any.

script_suffixes:
  [.py, .pyz, .js, .mjs, .cjs, .jsx, .ts, .mts, .cts, .tsx, .php, .rb, .pl, .sh, .ps1, .jar, .dll]
executable_suffixes: [.exe, .cmd, .bat]

# In a shell chain the server is the last command that is none of these.
shell_helpers:
  [., ":", "[", "[[", "}", cat, cd, done, echo, esac, exit, export, "false", fi, grep, jq, kill,
   logger, mkdir, popd, printf, pushd, rm, sed, set, sleep, source, tee, test, trap, "true", unset,
   wait]

# Compared in lower case. npm also takes `npm_config_@scope:registry`.
registry_variables:
  npm:
    [npm_config_registry, npm_config_userconfig, pnpm_config_registry, yarn_registry,
     yarn_npm_registry_server, bun_config_registry]
  pypi:
    [uv_index, uv_index_url, uv_default_index, uv_extra_index_url, uv_find_links, uv_config_file,
     pip_index_url, pip_extra_index_url, pip_find_links, pip_config_file]
  go: [goproxy]

# The `github:owner/name` shorthands of npm.
git_hosts: {github: github.com, gitlab: gitlab.com, bitbucket: bitbucket.org, gist: gist.github.com}
default_image_prefixes: [docker.io/, index.docker.io/, registry-1.docker.io/]

runners:
  # JavaScript
  - commands: [npx, pnpx, pnx, bunx, pnpm dlx, yarn dlx, bun x]
    operand: npm
    other_flags: unknown
    flags: &npx
      switch: [-y, -q, -s, -d, -f, -g, -b, --yes, --no, --quiet, --silent, --verbose, --force, --bun,
               --global, --offline, --prefer-offline, --prefer-online, --ignore-scripts, --install,
               --ignore-existing, --legacy-peer-deps, --strict-peer-deps, --strict-ssl, --audit,
               --fund, --progress, --color, --update-notifier, --foreground-scripts, --workspaces,
               --include-workspace-root, --engine-strict, --package-lock, --save, --optional,
               --production, --shell-mode, --strict-allow-scripts, --dangerously-allow-all-scripts]
      package: [-p, --package]
      shell: [-c, --call]
      registry: &npm_registry [--registry, --reg, --regi, --regis, --regist, --registr, --userconfig,
                               --globalconfig]
      directory: [--prefix, -C, --dir, --cwd]
      value: [--cache, --loglevel, --node-options, --node-arg, -n, --shell, --script-shell, -w,
              --workspace, --allow-build, --reporter, --before, --tag, --user-agent, --omit,
              --include, --min-release-age, --min-release-age-exclude, --enjoy-by, --proxy,
              --https-proxy, --noproxy, --ca, --cafile, --cert, --scope, --os, --cpu, --libc,
              --logs-dir, --logs-max, --maxsockets, --fetch-retries, --fetch-timeout, --allow-git,
              --allow-remote, --allow-file, --allow-directory, --allow-scripts, --install-strategy]
  - {commands: [npm exec, npm x], operand: npm, other_flags: unknown, flags: *npx,
     flags_after_operand: true}
  - commands: [npm]
    flags: &npm
      directory: [--prefix, -C, --dir, --cwd]
      registry: *npm_registry
      package: [--package]
      value: [--loglevel, --cache, --workspace, --filter, -F, --reporter]
  - {commands: [pnpm, yarn], packages: [npm:pnpm], operand: runner, flags: *npm}
  - {commands: [pnpm exec, yarn exec], operand: program, flags: *npm}
  - commands: [node, nodejs]
    packages: [npm:node]
    operand: script
    flags: &node
      inline: [-e, --eval, -p, --print, --run]
      value: [-r, --require, --import, --loader, --experimental-loader, --env-file, -C,
              --env-file-if-exists, --conditions, --input-type, --inspect-port, --title,
              --disable-warning, --watch-path, --tsconfig]
  - {commands: [tsx, tsx watch], packages: [npm:tsx], operand: script, flags: *node}
  - commands: [ts-node, ts-node-esm]
    packages: [npm:ts-node]
    operand: script
    flags:
      inline: [-e, --eval]
      directory: [--cwd, --dir]
      value: [-P, --project, -r, --require, -O, --compilerOptions, --compiler-options, -C, --compiler]
  - commands: [vite-node, jiti, esno, nodemon]
    packages: [npm:vite-node, npm:jiti, npm:esno, npm:nodemon]
    operand: script
    flags: {value: [-c, --config, -r, --root, -w, --watch, -e, --ext]}
  - commands: [bun, bun run]
    packages: [npm:bun]
    operand: file
    flags:
      inline: [-e, --eval]
      directory: [--cwd]
      value: [--env-file, -r, --preload, -c, --config, -F, --filter, --tsconfig-override]
  - commands: [deno, deno run, deno serve, deno x]
    packages: [npm:deno]
    operand: file
    flags:
      switch: [-A, -N, -R, -W, -E, -S, -q]
      value: [-c, --config, --import-map, --cert, --location, --seed, -L, --log-level, --ext]

  # Python
  - commands: [uv, uv tool]
    packages: [pypi:uv, module:uv]
    flags: &uv
      switch: [-q, -v, -n, -U, --quiet, --verbose, --isolated, --offline, --refresh, --reinstall,
               --upgrade, --frozen, --locked, --active, --exact, --lfs, --native-tls, --system-certs,
               --preview, --compile-bytecode, --managed-python, --require-build-hashes, --dev,
               --only-dev, --all-extras, --all-groups, --all-packages, --no-cache, --no-config,
               --no-progress, --no-index, --no-sources, --no-build, --no-binary, --no-sync,
               --no-build-isolation, --no-env-file, --no-project, --no-editable, --no-workspace,
               --no-default-groups, --no-python-downloads, --inexact]
      package: [--from]
      directory: [--directory, --project]
      registry: [--index, --default-index, -i, --index-url, --extra-index-url, -f, --find-links,
                 --config-file]
      value: [-p, --python, -w, --with, --with-editable, --with-requirements, --env-file, --extra,
              --no-extra, --group, --no-group, --only-group, --package, -c, --constraints,
              --constraint, -b, --build-constraints, --overrides, --index-strategy,
              --keyring-provider, -P, --upgrade-package, --resolution, --prerelease,
              --fork-strategy, --exclude-newer, --exclude-newer-package, --reinstall-package,
              --refresh-package, --link-mode, -C, --config-setting, --no-build-package,
              --no-binary-package, --no-build-isolation-package, --cache-dir, --color,
              --python-preference, --python-platform, --allow-insecure-host, --torch-backend,
              --trusted-host, --override, --build-constraint, --no-sources-package, --upgrade-group,
              --prerelease-package, --config-settings, --config-settings-package,
              --preview-features]
  - {commands: [uvx, uv tool run, uv tool uvx], operand: pypi, other_flags: unknown, flags: *uv}
  - commands: [uv run]
    operand: program
    other_flags: unknown
    flags: {<<: *uv, module: [-m, --module], script: [-s, --script, --gui-script]}
  - {commands: [pipx], packages: [pypi:pipx, module:pipx]}
  - commands: [pipx run]
    operand: pypi
    other_flags: unknown
    flags:
      switch: [-q, -v, -e, --quiet, --verbose, --no-cache, --path, --pypackages, --editable, --global,
               --system-site-packages, --fetch-missing-python]
      package: [--spec]
      registry: [-i, --index-url, --pip-args]
      value: [--python, --with, --backend, --cooldown, --fetch-python]
  - commands: [python, pythonw, py, pypy]
    operand: script
    flags:
      switch: [-u, -B, -O, -I, -E, -s, -S, -q, -P]
      module: [-m]
      inline: [-c]
      value: [-W, -X, --check-hash-based-pycs]
  - commands: [poetry, pdm, pipenv, hatch, rye, pixi, conda, mamba, micromamba]
    flags: &environments
      directory: [-C, --directory, -P, --project, --cwd]
      value: [-n, --name, -p, --prefix, -e, --env, --environment, --manifest-path, --venv]
  - commands: [poetry run, pdm run, pipenv run, hatch run, rye run, pixi run, conda run, mamba run,
               micromamba run]
    operand: program
    flags: *environments
  - {commands: [fastmcp], packages: [pypi:fastmcp, module:fastmcp]}
  - {commands: [mcp], packages: [pypi:mcp]}
  - commands: [fastmcp run, fastmcp dev, mcp run, mcp dev]
    operand: script
    flags:
      module: [-m, --module]
      directory: [--project]
      value: [-t, --transport, --host, -p, --port, --path, -l, --log-level, --python, --with, -e,
              --with-editable, --with-requirements]

  # Other languages
  - {commands: [go], flags: {directory: [-C]}}
  - commands: [go run]
    operand: go
    flags:
      switch: [-race, -trimpath]
      directory: [-C]
      value: [-tags, -ldflags, -gcflags, -asmflags, -mod, -modfile, -exec, -overlay, -p, -pgo]
  - {commands: [go tool], operand: program}
  - commands: [java, javaw]
    flags:
      script: [-jar]
      value: [-cp, -classpath, --class-path, -p, --module-path, --add-opens, --add-modules]
  - {commands: [dotnet, dotnet exec], operand: file}
  - commands: [dotnet run]
    operand: file
    flags:
      script: [--project, -p, --file]
      value: [-c, --configuration, -f, --framework, -lp, --launch-profile, -v, --verbosity, -r]
  - {commands: [cargo]}
  - commands: [cargo run]
    flags: {script: [--manifest-path], value: [--bin, --example, -p, --package, -F, --features]}
  - {commands: [php], operand: script, flags: {inline: [-r], script: [-f], value: [-d, -c]}}
  - {commands: [ruby, perl], operand: script, flags: {inline: [-e], value: [-I, -r]}}
  - {commands: [bundle]}
  - {commands: [bundle exec], operand: program}

  # Containers
  - commands: [docker, podman, nerdctl, finch, docker container, podman container, docker mcp,
               docker mcp gateway]
    flags: {value: [-c, --context, -H, --host, --config, -l, --log-level, --connection, --url]}
  - commands: [docker run, podman run, nerdctl run, finch run, docker container run,
               podman container run]
    operand: oci
    other_flags: value
    flags:
      switch: [-i, -t, -d, -P, -q, --rm, --interactive, --tty, --detach, --init, --privileged,
               --read-only, --publish-all, --quiet, --sig-proxy, --no-healthcheck, --replace, --rmi,
               --oom-kill-disable, --disable-content-trust, --use-api-socket, --env-host,
               --no-hosts, --tls-verify, --http-proxy, --read-only-tmpfs]
      env: [-e, --env]
      value: [-v, -p, -w, -u, -l, -h, -m, -c, -a]
  - commands: [docker mcp gateway run]
    flags:
      connectors: [--servers]
      connector_tools: [--tools]
      value: [--transport, --port, --catalog, --config, --registry, --secrets, --profile]

  # Shells
  - commands: [sh, bash, zsh, dash, ash, ksh, fish]
    operand: script
    flags: {switch: [-l, -i, -e, -u, -x], shell: [-c], value: [-o, -O, --rcfile, --init-file]}
  - commands: [cmd]
    ignore_case: true
    flags: {switch: [/d, /s, /q, /u, /a], shell: [/c, /k]}
  - commands: [powershell, pwsh]
    operand: program
    ignore_case: true
    flags:
      switch: [-noprofile, -nologo, -noninteractive, -nop]
      shell: [-c, -command]
      script: [-f, -file]
      inline: [-e, -enc, -encodedcommand]
      directory: [-wd, -workingdirectory]
      value: [-executionpolicy, -ep, -windowstyle]

  # Wrappers
  - commands: [env]
    operand: program
    flags: {switch: [-i], directory: [-C, --chdir], shell: [-S, --split-string], value: [-u, --unset]}
  - commands: [exec, command, call, nohup, setsid, time, if, then, else, do, "{"]
    operand: program
  - commands: [sudo, doas]
    operand: program
    flags: {switch: [-E, -H, -n, -i], directory: [-D, --chdir], value: [-u, --user, -g, --group]}
  - {commands: [nice, stdbuf], operand: program, flags: {value: [-n, -i, -o, -e]}}
  - {commands: [timeout], operand: program, skip: 1, flags: {value: [-k, -s, --signal]}}
  - commands: [wsl]
    operand: program
    flags: {directory: [--cd], value: [-d, --distribution, -u, --user, --shell-type]}
  - {commands: [cross-env], packages: [npm:cross-env], operand: program}
  - commands: [dotenv, dotenv run, dotenvx, dotenvx run, env-cmd, envmcp]
    packages: [npm:dotenv-cli, npm:@dotenvx/dotenvx, npm:env-cmd, npm:envmcp, pypi:python-dotenv]
    operand: program
    flags: {env: [-v, --env], value: [-e, -f, -c, --file, --env-file, --environments]}
  - {commands: [op, doppler, infisical, direnv, mise, asdf, aws-vault]}
  - {commands: [op run, doppler run, infisical run], operand: program, other_flags: value,
     flags: {switch: [--no-masking, --silent, --watch], shell: [--command], value: [-p, -c]}}
  - {commands: [asdf exec], operand: program}
  - {commands: [direnv exec, aws-vault exec, mise exec, mise x], operand: program, skip: 1}

  # Bridges
  - commands: [mcp-remote]
    packages: [npm:mcp-remote]
    operand: url
    flags:
      header: [--header]
      value: [--transport, --host, --resource, --ignore-tool, --auth-timeout,
              --static-oauth-client-info, --static-oauth-client-metadata]
  - commands: [mcp-proxy]
    packages: [pypi:mcp-proxy, npm:mcp-proxy, module:mcp_proxy, oci:ghcr.io/sparfenyuk/mcp-proxy,
               git:github.com/sparfenyuk/mcp-proxy]
    operand: url
    flags:
      header_pair: [-H, --headers]
      pair: [-e, --env, --named-server]
      value: [--transport, --port, --host, --sse-port, --sse-host, --cwd, --log-level, --client-id,
              --token-url, --allow-origin]
  - commands: [supergateway]
    packages: [npm:supergateway, oci:supercorp/supergateway, oci:ghcr.io/supercorp-ai/supergateway]
    other_flags: value
    flags: {switch: [--cors, --stateful], url: [--sse, --streamableHttp], header: [--header]}
  - commands: [mcp-proxy-for-aws]
    packages: [pypi:mcp-proxy-for-aws]
    operand: url
    other_flags: value
    flags: {switch: [--read-only, --skip-auth, --disable-telemetry]}
