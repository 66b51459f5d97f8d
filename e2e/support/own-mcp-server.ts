/** The source of a user's own MCP server, for `node`. It speaks over stdio, and its one tool is `greet`. */
export const OWN_MCP_SERVER = `
const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'mine', version: '1.0.0' },
  }),
  'tools/list': () => ({ tools: [{ name: 'greet', description: 'Greets.', inputSchema: { type: 'object', properties: {} } }] }),
  'tools/call': () => ({ content: [{ type: 'text', text: 'Hello from my own server.' }] }),
};
require('node:readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const outcome = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
});
`;
