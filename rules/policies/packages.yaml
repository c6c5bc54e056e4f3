# What --advisories and --online say of a package. Its vulnerabilities are in supply-chain.yaml.

# Test code runs it too, and an entry that is off today may have run yesterday.
- id: malicious-package
  title: Package that is known to be malware
  severity: critical
  expression: release.malware.size() > 0
  each: release.malware
  message: "{release.identity} is reported as malware ({item}), at a version that this can run."
  remediation: >
    Remove it, treat each machine that ran it as compromised, and replace the credentials within
    its reach. `mcpscan exposure` lists them.
  cwe: CWE-506

- id: deprecated-package
  title: Package that its publisher has deprecated
  severity: low
  expression: release.deprecated && !aitool.disabled && !aitool.test
  message: "The publisher of {release.identity} has deprecated the version in use."
  remediation: Move to the version or the package that its page on the registry names.
  cwe: CWE-1104

- id: low-scorecard
  title: Package whose source has a low OpenSSF Scorecard
  severity: info
  expression: release.scorecard >= 0 && release.scorecard < 4 && !aitool.disabled && !aitool.test
  message: "The repository that {release.identity} names as its source scores {release.scorecard} of 10."
  remediation: Read the package with `mcpscan inspect`, and pin the version that you read.
  cwe: CWE-1357
