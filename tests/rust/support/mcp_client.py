"""Prints a server's tools, then makes the call on each line of standard input and prints its result."""

import asyncio
import json
import os
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


async def main():
    server = StdioServerParameters(**json.loads(os.environ["CONFIGURATION"])["mcpServers"]["carrel"])
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        print(json.dumps([tool.name for tool in (await session.list_tools()).tools]), flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            result = await session.call_tool(*json.loads(line))
            print(result.model_dump_json(by_alias=True), flush=True)


asyncio.run(main())
