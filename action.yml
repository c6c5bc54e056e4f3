name: mcpscan
description: Stops a pull request that connects an AI agent to an MCP server that nobody approved.
branding:
  icon: shield
  color: blue

inputs:
  path:
    description: The folder to scan.
    default: "."
  base:
    description: A branch, tag or commit to compare with. By default, the pull request's base.
    default: ""
  fail-on:
    description: >-
      info, low, medium, high, critical or never. By default, fail-on in the base's mcpscan.toml,
      or else medium.
    default: ""
  policy:
    description: Policy files or folders to add, one on each line.
    default: ""
  comment:
    description: Whether to keep a comment on the pull request. Needs write access to pull-requests.
    default: "true"
  upload-sarif:
    description: >-
      Whether to upload to code scanning. Needs write access to security-events, and in a private
      repository read access to actions.
    default: "false"
  token:
    description: The token that fetches the base, comments and uploads.
    default: ${{ github.token }}

outputs:
  findings:
    description: The number of findings of any severity that are neither suppressed nor in the base.
    value: ${{ steps.gate.outputs.findings }}
  blocking:
    description: The number of those that fail the gate.
    value: ${{ steps.gate.outputs.blocking }}
  added:
    description: The number of connections added.
    value: ${{ steps.gate.outputs.added }}
  changed:
    description: The number of connections changed.
    value: ${{ steps.gate.outputs.changed }}
  removed:
    description: The number of connections removed.
    value: ${{ steps.gate.outputs.removed }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.gate.outputs.report }}
  sarif:
    description: The path of the SARIF file. It leaves out suppressed findings.
    value: ${{ steps.gate.outputs.sarif }}

runs:
  using: composite
  steps:
    # The job's own Python stays on PATH. Without that update, the steps below must tell this one
    # where its shared library is: it finds it unaided only in /opt/hostedtoolcache.
    - name: Find Python
      id: python
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.12"
        update-environment: "false"

    # -I keeps the checkout off the import path, so a file in it cannot pose as a module.
    - name: Install mcpscan
      id: install
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SOURCE: ${{ github.action_path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        home="$(mktemp -d "$RUNNER_TEMP/mcpscan-XXXXXX")"
        "$PYTHON" -I -m venv "$home"
        python="$home/bin/python"
        [ -e "$python" ] || python="$home/Scripts/python.exe"
        cd "$SOURCE"
        "$python" -I -m pip install --quiet --disable-pip-version-check --constraint constraints.txt .
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - name: Scan and gate
      id: gate
      shell: bash
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        PYTHON: ${{ steps.install.outputs.python }}
        MCPSCAN_PATH: ${{ inputs.path }}
        MCPSCAN_BASE: ${{ inputs.base }}
        MCPSCAN_FAIL_ON: ${{ inputs.fail-on }}
        MCPSCAN_POLICY: ${{ inputs.policy }}
        MCPSCAN_COMMENT: ${{ inputs.comment }}
        MCPSCAN_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        MCPSCAN_GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        export LD_LIBRARY_PATH="${BASE_PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I -m mcpscan.action

    - name: Upload SARIF
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.gate.outputs.sarif != '' }}
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      # A fork's token may be refused, which says nothing about its code.
      continue-on-error: ${{ github.event.pull_request.head.repo.fork == true }}
      with:
        sarif_file: ${{ steps.gate.outputs.sarif }}
        category: mcpscan/${{ inputs.path }}
        token: ${{ inputs.token }}
