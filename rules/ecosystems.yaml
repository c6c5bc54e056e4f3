# The package registries, by the kind that starts an identity.
#   osv, deps, purl   Its name in OSV, in deps.dev and in a package URL.
#   order             The class in the `univers` library that orders its versions.
#   partial_is_range  Whether `1.2` moves with each patch release.
#   name              What a package's name looks like. No other is ever sent or fetched.
#   separator         What OSV and deps.dev write between a group and a name.
#   prefix            What the registry writes before a version, and OSV does not.
#   download, pin     The command that fetches an archive and runs none of it, and its version sign.
#   install_scripts   The scripts of a manifest that run when the package is installed.
npm:
  osv: npm
  deps: npm
  purl: npm
  order: SemverVersion
  partial_is_range: true
  name: '(?:@[A-Za-z0-9][\w.-]*/)?[A-Za-z0-9][\w.-]*'
  download: [npm, pack, --ignore-scripts]
  pin: "@"
  install_scripts: [preinstall, install, postinstall]
pypi:
  osv: PyPI
  deps: pypi
  purl: pypi
  order: PypiVersion
  name: '[a-z0-9]+(?:-[a-z0-9]+)*'
  download: [pip, download, --no-deps, --only-binary, ":all:"]
  pin: "=="
go:
  osv: Go
  deps: go
  purl: golang
  order: SemverVersion
  partial_is_range: true
  name: '[a-z0-9][a-z0-9.-]*(?:/\w[\w.~-]*)+'
  prefix: v
maven:
  osv: Maven
  deps: maven
  purl: maven
  order: MavenVersion
  name: '\w[\w.-]*/\w[\w.-]*'
  separator: ":"
nuget: {osv: NuGet, deps: nuget, purl: nuget, order: NugetVersion, name: '\w[\w.-]*'}
# No advisory database covers these two. A tag is ordered where it reads as a version.
oci: {purl: docker, order: SemverVersion, partial_is_range: true}
git: {purl: github, order: SemverVersion, partial_is_range: true}
