import { catches, manifest, staysQuiet } from '../scan.fixture.js';

const named = (name: string) => ({ 'package.json': manifest({ name }) });

catches('lookalike_name', 'high', {
  'swapped letters': named('tavliy-mcp'),
  'a dropped letter in a scope': named('@modelcontextprotocl/server-memory'),
  'a digit for a letter': named('firecraw1-mcp'),
  'a Python project': { 'pyproject.toml': '[project]\nname = "reqeusts"' },
});

staysQuiet({
  'the tool itself': named('tavily-mcp'),
  'a sibling in the same scope': named('@playwright/mcpx'),
  'another spelling of one PyPI name': { 'pyproject.toml': '[project]\nname = "MCP_Server.Git"' },
});
