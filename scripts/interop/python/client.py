"""Usage: client.py REVISION (stdio CMD... | http URL | sse URL)

In a handshake this SDK always offers its newest revision, so REVISION only says what the server will choose.
"""

import sys

import anyio
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client import session
from mcp.client.sse import sse_client

INDEX = "note://index"

# On a loaded machine, a server that is slow to start would be taken for one without discovery.
session.DISCOVER_TIMEOUT_SECONDS = 120

revision, kind, address, *args = sys.argv[1:]


async def elicit(_context, _params):
    return types.ElicitResult(action="accept", content={"name": "Ada", "age": 36})


async def sample(_context, _params):
    return types.CreateMessageResult(role="assistant", model="stock", content=types.TextContent(text="Teal."))


async def list_roots(_context):
    return types.ListRootsResult(roots=[types.Root(uri="file:///project", name="project")])


async def ignore(*_args):
    pass


async def tour(client: Client) -> None:
    for read_list in (client.list_tools, client.list_resources, client.list_resource_templates, client.list_prompts):
        page = await read_list()
        while page.next_cursor is not None:
            page = await read_list(cursor=page.next_cursor)
    for uri in (INDEX, "note://logo", "note://days/monday"):
        await client.read_resource(uri)
    try:
        await client.read_resource("note://missing")
    except MCPError:
        pass
    else:
        raise AssertionError("A missing resource was read.")
    await client.get_prompt("plan", {"day": "monday"})
    completed = await client.complete(types.PromptReference(name="plan"), {"name": "day", "value": "t"})
    assert completed.completion.values == ["tuesday", "thursday"], completed

    async def expect(name: str, wanted: str, **arguments) -> None:
        result = await client.call_tool(name, arguments, progress_callback=ignore)
        assert wanted in result.model_dump_json(by_alias=True), result

    await expect("add", "42", a=40, b=2, unit="µm")
    await expect("count", "Counted")
    await expect("picture", "image/png")
    await expect("fail", '"isError":true')
    await expect("sample", "Teal")
    await expect("roots", "project")
    if revision >= "2025-06-18":
        await expect("elicit", "Ada")
    await expect("touch", "Touched")


async def handshake_tour(client: Client) -> None:
    declared = client.server_capabilities
    await client.send_ping()
    if declared.logging is not None:
        await client.set_logging_level("debug")
    if declared.resources.subscribe:
        await client.subscribe_resource(INDEX)
    await tour(client)
    if declared.resources.subscribe:
        await client.unsubscribe_resource(INDEX)
    await client.send_roots_list_changed()


def target():
    if kind == "stdio":
        return StdioServerParameters(command=address, args=args)
    return sse_client(address) if kind == "sse" else address


async def main() -> None:
    is_stateless = revision >= "2026-07-28"
    async with Client(
        target(),
        mode="auto" if is_stateless else "legacy",
        client_info=types.Implementation(name="interop-python", version="1.0.0"),
        elicitation_callback=elicit,
        sampling_callback=sample,
        list_roots_callback=list_roots,
        logging_callback=ignore,
        log_level="debug",
    ) as client:
        if is_stateless:
            async with client.listen(prompts_list_changed=True, resource_subscriptions=[INDEX]):
                await tour(client)
        else:
            await handshake_tour(client)


anyio.run(main)
