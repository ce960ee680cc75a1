"""Usage: server.py stdio | http"""

import base64
import socket
import sys
from typing import Annotated

import anyio
import uvicorn
from mcp import types
from mcp.server.mcpserver import Context, Elicit, Image, ListRoots, MCPServer, Resolve, Sample
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

PNG_SIGNATURE = base64.b64decode("iVBORw0KGgo=")
DAYS = ["monday", "tuesday", "thursday"]
INDEX = "note://index"

server = MCPServer("interop-python", version="1.0.0", log_level="ERROR")

Term = Annotated[int, Field(ge=-1000, le=1000)]
Unit = Annotated[str, Field(json_schema_extra={"x-mcp-header": "Unit"})]


class Sum(BaseModel):
    sum: int
    unit: str


class Person(BaseModel):
    name: str
    age: int = Field(default=0, ge=0)


@server.tool(annotations=types.ToolAnnotations(read_only_hint=True))
def add(a: Term, b: Term, unit: Unit) -> Sum:
    """Adds two integers."""
    return Sum(sum=a + b, unit=unit)


@server.tool()
def picture():
    """Returns an image and a resource."""
    note = types.TextResourceContents(uri=INDEX, mime_type="text/plain", text="A note.")
    return [Image(data=PNG_SIGNATURE, format="png"), types.EmbeddedResource(resource=note)]


@server.tool()
def fail() -> str:
    """Always fails."""
    raise ToolError("This tool always fails.")


@server.tool()
async def count(ctx: Context) -> str:
    """Reports progress and logs."""
    for step in (1, 2, 3):
        await ctx.report_progress(step, 3)
        await ctx.info(f"Step {step}")
        await anyio.sleep(0.005)
    return "Counted."


@server.tool()
async def touch(ctx: Context) -> str:
    """Announces changes."""
    await ctx.notify_resource_updated(INDEX)
    await ctx.notify_prompts_changed()
    return "Touched."


# The SDK puts a resolver's question in a request or in an input round, as the revision demands.
def ask_name() -> Elicit[Person]:
    return Elicit("Who is there?", Person)


def ask_colour() -> Sample:
    question = types.SamplingMessage(role="user", content=types.TextContent(text="Name a colour."))
    return Sample([question], max_tokens=20)


def ask_roots() -> ListRoots:
    return ListRoots()


@server.tool()
def elicit(answer: Annotated[Person, Resolve(ask_name)]) -> str:
    """Asks the client."""
    return answer.model_dump_json()


@server.tool()
def sample(answer: Annotated[types.CreateMessageResult, Resolve(ask_colour)]) -> str:
    """Asks the client."""
    return answer.model_dump_json()


@server.tool()
def roots(answer: Annotated[types.ListRootsResult, Resolve(ask_roots)]) -> str:
    """Asks the client."""
    return answer.model_dump_json()


@server.resource(INDEX, mime_type="text/plain")
def index() -> str:
    return "A note."


@server.resource("note://logo", mime_type="image/png")
def logo() -> bytes:
    return PNG_SIGNATURE


@server.resource("note://days/{day}", mime_type="text/plain")
def day(day: str) -> str:
    return f"A note for {day}."


@server.prompt()
def plan(day: str) -> str:
    return f"Plan {day}."


@server.completion()
async def complete(_ref, argument, _context) -> types.Completion:
    return types.Completion(values=[day for day in DAYS if day.startswith(argument.value)])


def serve_http() -> None:
    # Both applications check Origin by themselves when their host is a loopback address.
    app = server.streamable_http_app()
    app.router.routes.extend(server.sse_app().routes)
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"Listening on http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])


if sys.argv[1] == "stdio":
    server.run()
else:
    serve_http()
