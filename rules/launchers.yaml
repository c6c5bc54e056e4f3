# General launchers: programs that keep their own identity, though what they run is the server.
# What they run becomes the evidence's `target`. The first row that fits is used.
#
# identities   The launcher.
# subcommands  One of these must come first.
# operands     What the arguments that are not flags are, in order:
#                name      a container, service, class or task
#                host      [user@]host
#                package   a name, perhaps with a version
#                task      a script of package.json
#                program   a command, with the rest as its arguments
#                line      the rest, joined and handed to a shell
#                runner    like `program`, but only if it is a known runner or a script
#                inline    source code
# flags        As in runners.yaml, by what their value is:
#                switch, value   none; of no interest
#                name      it says where or what to run
#                program   a command, with the rest as its arguments
#                line      a command line
#                inline    source code

launchers:
  # Containers and clusters
  - identities: &engines [command:docker, command:podman, command:nerdctl, command:finch]
    subcommands: [exec, container exec]
    operands: [name, program]
    flags: &engine
      switch: [-i, -t, -d, -T, -a]
      name: [-H, --host, -c, --context, --connection, --url]
      value: [-e, --env, --env-file, -u, --user, -w, --workdir, --detach-keys, --config, -l,
              --log-level]
  - identities: *engines
    subcommands: [start, attach, container start, container attach]
    operands: [name]
    flags: *engine
  - identities: *engines
    subcommands: [compose run, compose exec, compose up]
    operands: [name, runner]
    flags: &compose
      switch: [-i, -t, -d, -T, -q, -P]
      name: [-H, --host, --context, --entrypoint]
      value: [-f, --file, -p, --project-name, --project-directory, --profile, -e, --env, --env-file,
              --env-from-file, -u, --user, -w, --workdir, -v, --volume, --name, -l, --label,
              --publish, --pull, --index, --ansi, --progress, --cap-add, --cap-drop]
  - identities: [command:docker-compose, command:podman-compose]
    subcommands: [run, exec, up]
    operands: [name, runner]
    flags: *compose
  - identities: [command:docker]
    subcommands: [mcp gateway run]
    flags: {name: [--profile, --catalog, --additional-catalog, --oci-ref]}
  - identities: [command:kubectl, command:oc]
    subcommands: [exec, rsh, attach, run]
    operands: [name, program]
    flags:
      switch: [-i, -t, -q]
      name: [-n, --namespace, --context, --cluster, -s, --server, -c, --container, --image]
      value: [--kubeconfig, --user, --as, --pod-running-timeout, --request-timeout, --env, --restart]
  - identities: [command:lxc, command:incus, command:distrobox, command:limactl, command:multipass]
    subcommands: [exec, enter, shell]
    operands: [name, program]
    flags: {value: [--env, --cwd, --user, --workdir]}
  - identities: [command:devcontainer, npm:@devcontainers/cli]
    subcommands: [exec]
    operands: [program]
    flags: {name: [--container-id], value: [--workspace-folder, --config, --remote-env]}

  # Other machines
  - identities: [command:ssh, command:autossh, command:plink, command:mosh]
    operands: [host, line]
    flags:
      switch: [-T, -t, -q, -A, -a, -C, -v, -x, -X, -n, "-4", "-6"]
      name: [-J]
      value: [-i, -p, -P, -l, -o, -F, -L, -R, -D, -b, -c, -E, -m, -M, -S, -W, -pw]
  - {identities: [command:sshpass], operands: [program], flags: {value: [-p, -f, -d, -P]}}
  - identities: [command:gcloud, command:vagrant, command:fly, command:flyctl, command:tailscale]
    subcommands: [compute ssh, ssh console, ssh]
    operands: [host, line]
    flags: {name: [--project, --zone, -a, --app], line: [--command, -c, -C]}
  - {identities: [command:socat], operands: [name, name], flags: {value: [-t, -T, -b]}}
  - identities: [command:nc, command:ncat, command:netcat, command:websocat]
    operands: [name, name]
    flags: {value: [-w, -q, -H, --header]}

  # Installers of servers and packages
  - identities: [npm:@smithery/cli, npm:smithery, command:smithery]
    subcommands: [run, mcp run]
    operands: [package]
    flags: {value: [--config, --key, --profile, -c, --client]}
  - identities: [command:thv, command:mcpm, pypi:mcpm, npm:@michaellatman/mcp-get, npm:@mcp_router/cli]
    subcommands: [profile run, proxy stdio, run]
    operands: [package]
    flags:
      value: [--name, -e, --env, -v, --volume, --secret, --transport, --port, --group,
              --permission-profile]
  - identities: [command:dnx]
    operands: [package]
    flags: &nuget
      name: [--source, --add-source, --configfile]
      value: [--version, -v, --verbosity]
  - identities: [command:dotnet]
    subcommands: [dnx, tool exec, tool run]
    operands: [package]
    flags: *nuget
  - identities: [command:jbang, npm:@jbangdev/jbang, pypi:jbang]
    subcommands: [run, ""]
    operands: [package]
    flags: {name: [--repos, -m, --main], value: [-j, --java, --deps, -R, --java-options]}
  - {identities: [command:nix], subcommands: [run], operands: [name]}
  - identities: [command:nix]
    subcommands: [shell, develop]
    operands: [name]
    flags: {program: [-c, --command]}
  - {identities: [command:nix-shell], flags: {name: [-p, --packages], line: [--run, --command]}}
  - {identities: [command:pkgx], operands: [program]}
  - {identities: [command:devbox, command:mise, command:flatpak], subcommands: [run], operands: [name]}

  # A project's own tasks
  - identities: [command:npm, command:pnpm, command:yarn, command:bun, npm:pnpm, npm:bun]
    subcommands: [run, run-script, ""]
    operands: [task]
    flags:
      name: [-w, --workspace, -F, --filter]
      inline: [-e, --eval]
      value: [--prefix, -C, --dir, --cwd, --loglevel, --cache, --registry, --userconfig, --reporter,
              --env-file]
  - {identities: [command:deno], subcommands: [task], operands: [name], flags: {value: [-c, --config, --cwd]}}
  - identities: [command:make, command:just, command:task, command:rake, command:mix, command:poe,
                 command:gradle, command:gradlew, command:mvn, command:mvnw, command:sbt]
    operands: [name]
    flags: {name: [-C, -f, --file, --justfile, -d, --dir, -p, -pl, --projects], value: [-j]}
  - identities: [command:cargo, command:swift, command:bazel]
    subcommands: [run]
    flags: {name: [--bin, --example, -p, --package], value: [-F, --features, --profile, --target]}
  - identities: [command:java, command:javaw]
    operands: [name]
    flags:
      name: [-m, --module]
      value: [-cp, -classpath, --class-path, -p, --module-path, --add-opens, --add-modules]

  # Source code on the command line
  - identities: [command:python, command:py, command:php, command:ruby, command:perl]
    flags: {inline: [-c, -e, -r]}
  - identities: [command:node, command:powershell, command:pwsh]
    flags: {inline: [-e, --eval, -p, --print, -enc, -EncodedCommand], name: [--run]}
  - {identities: [command:deno], subcommands: [eval], operands: [inline]}
