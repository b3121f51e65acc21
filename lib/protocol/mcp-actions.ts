export interface McpActionSpec {
  operands?: string;
  summary: string;
  options?: Record<string, string>;
}

const inHome = { '--global': 'the entry in your home, where the project has one of the same name' };

const actions = {
  list: { summary: 'list the MCP servers: scope, transport, state and number of tools' },
  get: { operands: '<name>', summary: 'show one MCP server and its tools', options: inHome },
  add: {
    operands: '[name] [...command]',
    summary: 'add an MCP server: a command after --, a --url or a --preset',
    options: {
      '--url <url>': 'a remote server',
      '--header <K=V>': 'a header to send it; may be repeated',
      '--transport <type>': 'http or sse, where the URL does not tell',
      '--env <K=V>': "a variable for the server's process; may be repeated",
      '--preset <name>': 'one from the catalog',
      '--global': 'for every project',
    },
  },
  test: { operands: '<name>', summary: 'start an MCP server afresh and list its tools', options: inHome },
  enable: { operands: '<name>', summary: 'use a disabled MCP server again', options: inHome },
  disable: { operands: '<name>', summary: 'stop using an MCP server, and keep its entry', options: inHome },
  remove: { operands: '<name>', summary: "delete an MCP server's entry and stop it", options: inHome },
  reload: { operands: '[name]', summary: 'restart one MCP server or all, and list their tools again' },
  login: { operands: '<name>', summary: 'sign in to a remote MCP server, in the browser', options: inHome },
  logout: { operands: '<name>', summary: 'forget the sign-in to a remote MCP server', options: inHome },
  catalog: { summary: 'list the presets that --preset takes' },
};

export type McpAction = keyof typeof actions;
/** What `/mcp` and `snowpea mcp` both take, in the command line's syntax. */
export const MCP_ACTIONS: Record<McpAction, McpActionSpec> = actions;

/** A typed line as it may be stored. What follows the server's name in `/mcp` often holds a token. */
export function storableLine(line: string): string {
  const [, kept, rest] = /^(\s*\/mcp(?:\s+\w[\w-]*(?=\s|$)){0,2})(\s.*)$/is.exec(`${line} `) ?? [];
  return rest === undefined || /^\s*(--global\s*)?$/.test(rest) ? line : `${kept} …`;
}
