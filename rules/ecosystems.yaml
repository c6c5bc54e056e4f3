# The package registries, by the kind that starts an identity.
#   osv, deps, purl  its name in OSV, in deps.dev and in a package URL
#   order            the class in the `univers` library that orders its versions
#   partial_is_range whether `1.2` moves with each patch release
#   separator        what OSV and deps.dev write between a group and a name
#   prefix           what the registry writes before a version, and OSV does not
npm: {osv: npm, deps: npm, purl: npm, order: SemverVersion, partial_is_range: true}
pypi: {osv: PyPI, deps: pypi, purl: pypi, order: PypiVersion}
go: {osv: Go, deps: go, purl: golang, order: SemverVersion, partial_is_range: true, prefix: v}
maven: {osv: Maven, deps: maven, purl: maven, order: MavenVersion, separator: ":"}
nuget: {osv: NuGet, deps: nuget, purl: nuget, order: NugetVersion}
# No advisory database covers these two. A tag is ordered where it reads as a version.
oci: {purl: docker, order: SemverVersion, partial_is_range: true}
git: {purl: github, order: SemverVersion, partial_is_range: true}
