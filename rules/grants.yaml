# What a launch gives a server, or withholds from it.
#
# grant    A switch, or one of these, which take the setting's value:
#            path         one or more files or folders
#            mount        as Docker's --volume or --mount
#            capability, device
# names    Patterns for a flag, variable, header or query parameter. Names are compared in lower
#          case with nothing between their words, so `readonly` is also `--read-only` and `READ_ONLY`.
# values   Patterns for the values that turn the switch on. By default, all but `off_values` do.
# runners  The flag is one of these runners' own, and not the server's.

off_values: ["false", "0", "no", "off", "n", "none", "disabled", ""]

# Losing one of these widens a launch. Gaining any other grant does.
restrictions: [read_only, read_only_root, no_network, pinned_target]

# A grant adds nothing to a launch that had one of these already.
implied_by:
  capability: [privileged]
  device: [privileged]
  unconfined: [privileged]
  writes: [unrestricted]

# Servers, by their name in servers.yaml, all of whose arguments are folders.
folder_operands: [filesystem]
# Servers that reach every path unless they are given one.
whole_disk_by_default: [git]

home_variables: [HOME, USERPROFILE, userHome]
folder_variables: [PWD, workspaceFolder, workspaceRoot, CLAUDE_PROJECT_DIR, GITHUB_WORKSPACE]

grants:
  # Containers
  - grant: mount
    names: [v, volume, mount]
    runners: &containers
      [docker run, podman run, nerdctl run, finch run, docker container run, podman container run,
       launcher]
  - {grant: privileged, names: [privileged], runners: *containers}
  - {grant: host_network, names: [network, net], values: [host], runners: *containers}
  - {grant: no_network, names: [network, net], values: [none], runners: *containers}
  - {grant: host_processes, names: [pid, ipc], values: [host], runners: *containers}
  - {grant: host_users, names: [userns], values: [host], runners: *containers}
  - {grant: host_environment, names: [envhost], runners: *containers}
  - {grant: engine_socket, names: [useapisocket], runners: *containers}
  - {grant: volumes_from, names: [volumesfrom], runners: *containers}
  - {grant: unconfined, names: [securityopt], values: ["*unconfined", "label?disable"], runners: *containers}
  - {grant: capability, names: [capadd], runners: *containers}
  - {grant: device, names: [device], runners: *containers}
  - {grant: read_only_root, names: [readonly], runners: *containers}
  - {grant: unrestricted, names: [a, allowall], runners: [deno, deno run, deno serve, deno x]}
  - {grant: privileged, names: [""], runners: [sudo, doas]}

  # The server's own settings
  - grant: read_only
    names: ["*readonly", "*readonlymode", "*readonlytools", "*readoperationsonly", "*disablewrite",
            "*disablewrites", "*disablewritetools", "*disabledestructive", "*nondestructivetools",
            nowrite, ro]
  - grant: read_only
    names: ["*accessmode", "*mode", "*access", "*accesslevel"]
    values: [restricted, "read?only", readonly, ro, read]
  - grant: writes
    names: ["*allowwrite", "*allowwrites", "*allowwrite*operations", "*allowwritequery",
            "*allowwriteaccess", "*enablewrite", "*enablewrites", "*enablewritetools", readwrite,
            "*allowinsertoperation", "*allowupdateoperation", "*allowdeleteoperation",
            "*allowddloperation", "*allowdestructive*"]
  - grant: writes
    names: ["*accessmode", "*accesslevel"]
    values: [unrestricted, "read?write", readwrite, rw, admin]
  - grant: unrestricted
    names: ["*allowunrestricted*", "*allowsensitivedataaccess", "*allowallcommands", "*allowallpaths",
            nosandbox, "dangerously*", yolo]
  - grant: path
    names: ["*allow*dir", "*allow*dirs", "*allow*directory", "*allow*directories", "*allow*path",
            "*allow*paths", "*allow*roots", "*allow*folders", root, roots, "*rootdir", "*rootpath",
            "*rootdirectory", "*fsroot", "*filesystemroot", "*basedir", "*basedirectory", dir,
            directory, folder, path, workspace, "*workspaceroot", "*workspacedir", "*workspacepath",
            workdir, "*projectroot", "*projectdir", "*projectpath", project, repository, repo,
            "*repopath", "*vaultpath", vault]
