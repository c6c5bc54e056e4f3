import pytest

from support.manifests import extracted

SDK, STARTER = (
    "maven:io.modelcontextprotocol.sdk/mcp",
    "maven:org.springframework.ai/spring-ai-starter-mcp-client",
)


def libraries(files):
    found = extracted(files)
    assert (found.diagnostics, found.sightings) == ([], [])
    return [(sdk.identity, sdk.version, sdk.line) for sdk in found.sdks]


def dependency(identity, version=""):
    group, name = identity.removeprefix("maven:").split("/")
    stated = f"<version>{version}</version>" if version else ""
    names = f"<groupId>{group}</groupId><artifactId>{name}</artifactId>"
    return f"<dependency>{names}{stated}</dependency>"


def pom(*dependencies, head=""):
    listed = "\n".join(dependencies)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<project xmlns="http://maven.apache.org/POM/4.0.0">'
        f"{head}<dependencies>\n{listed}\n</dependencies></project>"
    )


@pytest.mark.parametrize(
    ("written", "version"),
    [
        ("0.10.0", "0.10.0"),
        ("${a}", "0.9.0"),
        ("[0.8.1]", "0.8.1"),
        ("[0.8,1)", None),
        ("${loop}", None),
        ("${unset}", None),
    ],
)
def test_a_maven_version(written, version):
    head = "<properties><a>0.${b}</a><b>9.0</b><loop>${loop}${loop}</loop></properties>"
    assert libraries({"pom.xml": pom(dependency(SDK, written), head=head)}) == [(SDK, version, 3)]


@pytest.mark.parametrize(
    ("parent", "versions"), [("all", ["0.9.0", "1.0.1"]), ("other", [None, None])]
)
def test_a_parent_gives_versions_only_if_it_is_the_one_named(parent, versions):
    managed = dependency(SDK, "${sdk}") + dependency(
        "maven:org.springframework.ai/spring-ai-bom", "1.0.1"
    )
    files = {
        "pom.xml": pom(
            head="<artifactId>all</artifactId><properties><sdk>0.9.0</sdk></properties>"
            f"<dependencyManagement><dependencies>{managed}</dependencies></dependencyManagement>"
        ),
        "app/pom.xml": pom(
            dependency(SDK),
            dependency(STARTER),
            head=f"<parent><artifactId>{parent}</artifactId></parent>",
        ),
    }
    assert libraries(files) == [(SDK, versions[0], 3), (STARTER, versions[1], 4)]


def test_a_commented_dependency_and_one_named_like_a_server_are_left_out():
    other = dependency("maven:com.acme/orders-mcp-server", "1")
    assert libraries({"pom.xml": pom(f"<!-- {dependency(SDK)} -->", other)}) == []


@pytest.mark.parametrize(
    ("line", "version"),
    [
        ("implementation 'io.modelcontextprotocol.sdk:mcp:0.10.0'", "0.10.0"),
        ('implementation("io.modelcontextprotocol.sdk:mcp:$own")', "0.7.0"),
        ('api("io.modelcontextprotocol.sdk:mcp:${property("shared")}")', "0.8.0"),
        ("api group: 'io.modelcontextprotocol.sdk', name: 'mcp', version: own", "0.7.0"),
        ("implementation 'io.modelcontextprotocol.sdk:mcp:0.+'", "0.*"),
        ("implementation(libs.protocol.core)", "0.9.0"),
        ("implementation libs.bundles.ai", "0.9.0"),
    ],
)
def test_a_gradle_version(line, version):
    files = {
        "gradle.properties": "shared=0.8.0\n",
        "gradle/libs.versions.toml": '[versions]\nv = "0.9.0"\n'
        '[bundles]\nai = ["protocol-core"]\n[libraries]\n'
        'protocol-core = { module = "io.modelcontextprotocol.sdk:mcp", version.ref = "v" }\n',
        "app/build.gradle": 'def own = "0.7.0"\n'
        f'/* api "io.modelcontextprotocol.sdk:mcp:0.1.0"\n*/\n{line}\n',
    }
    assert libraries(files) == [(SDK, version, 4)]


@pytest.mark.parametrize(
    ("reference", "version"),
    [
        ('Include="ModelContextProtocol" Version="0.3.0-preview.4" />', "0.3.0-preview.4"),
        ('Include="modelcontextprotocol"><Version>0.2.0</Version></PackageReference>', "0.2.0"),
        ('Include="ModelContextProtocol" />', "0.4.0"),
        ('Include="ModelContextProtocol" VersionOverride="0.5.0" />', "0.5.0"),
    ],
)
def test_a_nuget_version(reference, version):
    files = {
        "Directory.Build.props": "<Project>"
        "<PropertyGroup><Mcp>0.4.0</Mcp></PropertyGroup></Project>",
        "Directory.Packages.props": "<Project><ItemGroup>"
        '<PackageVersion Include="ModelContextProtocol" Version="$(Mcp)" />'
        "</ItemGroup></Project>",
        "src/Bot/Bot.csproj": "<Project><ItemGroup>\n"
        f"<PackageReference {reference}\n</ItemGroup></Project>",
    }
    assert libraries(files) == [("nuget:ModelContextProtocol", version, 2)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_xml_as_windows_saves_it(encoding):
    text = (
        pom(dependency(SDK, "0.10.0"))
        .replace("UTF-8", encoding[:6].rstrip("-"))
        .replace("\n", "\r\n")
    )
    assert libraries({"pom.xml": text.encode(encoding)}) == [(SDK, "0.10.0", 3)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            '<!DOCTYPE p [<!ENTITY v SYSTEM "version.txt">]><project>langchain4j-mcp &v;</project>',
            "document type",
        ),
        ("<project>langchain4j-mcp</projcet>", "mismatched tag"),
    ],
)
def test_xml_that_is_not_read_says_why(text, cause):
    (diagnostic,) = extracted({"pom.xml": text, "version.txt": "1"}).diagnostics
    assert (diagnostic.code, diagnostic.path, diagnostic.line) == ("syntax-error", "pom.xml", 1)
    assert cause in diagnostic.message
