import pytest

from mcpscan.tree.layout import is_test


@pytest.mark.parametrize(
    "path",
    [
        "shop/tests.py",
        "shop/client.spec.ts",
        "shop/__mocks__/client.ts",
        "shop/fixtures/client.ts",
        "app/test/client.ts",
        "app/api/chat/route.test.ts",
        "pages/api/__tests__/chat.ts",
        "tests/app/api/chat/route.ts",
        "e2e/site/pages/api/chat.js",
        "bot/src/test/java/acme/Bot.java",
        "bot/src/integrationTest/java/acme/Bot.java",
        "test/sample/src/main/java/acme/Bot.java",
        "Acme.Bot.Tests/Client.cs",
        "Acme.Bot.UnitTests/Client.cs",
        "src/Acme.Test/Client.cs",
    ],
)
def test_test_code(path):
    assert is_test(path)


@pytest.mark.parametrize(
    "path",
    [
        "shop/contests.py",
        "app/api/test/route.ts",
        "web/src/app/(admin)/tests/[id]/page.tsx",
        "app/api/mcp/test/connection/route.js",
        "pages/api/test/connect.ts",
        "src/routes/test/+server.ts",
        "src/routes/fixtures/+page.server.ts",
        "server/api/test/index.post.ts",
        "src/main/java/acme/test/Bot.java",
        "Acme.Contests/Client.cs",
    ],
)
def test_production_code(path):
    assert not is_test(path)
