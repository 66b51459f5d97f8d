import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { AGENT_IDS } from '../support/agent-homes';
import { OWN_MCP_SERVER } from '../support/own-mcp-server';
import { writeFiles } from '../support/repository';
import { answer, ENTER } from './habits';
import { EXACT, testIn } from './world';

const TOPICS = {
  claude: { name: 'Claude Code', question: 'Where is sales tax computed?', file: 'src/tax.ts' },
  codex: { name: 'Codex', question: 'What sends invoice emails?', file: 'src/mail.ts' },
  copilot: { name: 'Copilot CLI', question: 'How are passwords hashed?', file: 'src/login.ts' },
  opencode: { name: 'OpenCode', question: 'Which module resizes thumbnails?', file: 'src/images.ts' },
};
const NOTE = 'Before you search the code for something, ask it';
const OWN_NOTE = 'Always write in limericks.';
const MISS = 'No chart answers that here';

const test = testIn(
  { COPILOT_ALLOW_ALL: 'false' },
  Object.fromEntries(Object.values(TOPICS).map(({ file }) => [file, 'export const value = 0;\n'])),
);

const call = (tool, input) => `[[mcp turnwise ${tool} ${JSON.stringify(input)}]]`;
const ask = ({ question }) => call('ask', { question });
const configure = (world, settings) => writeFileSync(world.turnwise.data.settings, JSON.stringify(settings));

/** Plays a turn in which nothing may ask for permission, and returns what its tools answered. */
async function play(world, session, ...steps) {
  const before = world.model.toolResults.length;
  const n = (await session.turns()).length + 1;
  const prompt = `Errand ${session.id} ${n}.`;
  world.model.on(prompt, steps.join(' '));
  await session.queue(prompt);
  expect(await session.wait()).toMatchObject({ state: 'idle' });
  expect((await session.turns())[n - 1]).toMatchObject({ outcome: 'done', ...EXACT });
  return world.model.toolResults.slice(before);
}

const containing = (...texts) => texts.map((text) => expect.stringContaining(text));

test('what each agent charts is recalled by the other three, until one edits its file', async ({ world }) => {
  configure(world, { agents: { copilot: { args: ['--allow-tool=shell', '--allow-tool=write'] } } });
  const sessions = {};
  await Promise.all(AGENT_IDS.map(async (agent) => (sessions[agent] = await world.start(agent))));
  for (const agent of AGENT_IDS) {
    const { question, file } = TOPICS[agent];
    const results = await play(world, sessions[agent], ask({ question }), call('chart', { question, files: [file] }));
    expect(results).toEqual(containing(MISS, 'Charted as'));
  }
  expect((await sessions.claude.json('memory', 'list')).toReversed()).toMatchObject(
    AGENT_IDS.map((agent) => ({ by: TOPICS[agent].name, sessionId: sessions[agent].id })),
  );

  // Each edits a file whose chart the later ones must still recall.
  for (const agent of AGENT_IDS) {
    const others = AGENT_IDS.filter((other) => other !== agent).map((other) => TOPICS[other]);
    const edited = others.at(-1);
    const edit = `[[sh sed -i s/0/1/ ${edited.file}]]`;
    const results = await play(world, sessions[agent], ...others.map(ask), edit, ask(edited));
    expect(results).toEqual(containing(...others.map(({ file }) => file), '', MISS));
  }
});

/** Each agent's own ways to add a server and instructions, and to ask before any tool. */
function ownSetup(folder) {
  writeFiles(folder, { 'server.cjs': OWN_MCP_SERVER, 'mine.instructions.md': OWN_NOTE });
  const mine = { command: process.execPath, args: [path.join(folder, 'server.cjs')] };
  return {
    claude: {
      args: [
        ['--mcp-config', JSON.stringify({ mcpServers: { mine } }), '--strict-mcp-config'],
        ['--allowedTools', 'Read', '--append-system-prompt', OWN_NOTE, '--permission-mode', 'default'],
      ].flat(),
    },
    codex: {
      args: [
        ['-c', `mcp_servers.mine={command='${mine.command}',args=['${mine.args[0]}']}`],
        ['-c', `developer_instructions='${OWN_NOTE}'`, '--sandbox', 'workspace-write'],
      ].flat(),
    },
    copilot: {
      args: ['--additional-mcp-config', JSON.stringify({ mcpServers: { mine: { ...mine, tools: ['*'] } } })],
      env: { COPILOT_CUSTOM_INSTRUCTIONS_DIRS: folder },
    },
    opencode: {
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          mcp: { mine: { type: 'local', command: [mine.command, ...mine.args] } },
          instructions: [path.join(folder, 'mine.instructions.md')],
          permission: 'ask',
        }),
      },
    },
  };
}

test.for(AGENT_IDS)("%s: the memory joins the user's own setup, and follows the setting", async (agent, { world }) => {
  const { model, turnwise } = world;
  const own = ownSetup(path.join(turnwise.root, 'own'))[agent];
  // As a proxy, the scripted model serves its own routes and no other.
  const agents = { [agent]: { ...own, env: { ...own.env, HTTP_PROXY: model.url, http_proxy: model.url } } };
  const question = `What is ${agent}?`;
  const told = () => [NOTE, OWN_NOTE, 'unchart'].filter((text) => model.lastRequest[agent].includes(text));

  configure(world, { agents: { [agent]: own }, memory: { agents: false } });
  const session = await world.start(agent, '--prompt', '[[say Hello.]]');
  await session.recorded(1);
  expect(told()).toEqual([OWN_NOTE]);

  configure(world, { agents });
  const fresh = await world.start(agent, '--prompt', call('chart', { question, files: ['README.md'] }));
  expect(await fresh.recorded(1)).toMatchObject([{ outcome: 'done', ...EXACT }]);
  const [, id] = /Charted as (\w+)/.exec(model.toolResults.at(-1));
  expect(told()).toEqual([NOTE, OWN_NOTE, 'unchart']);

  // This conversation began without the note.
  await session.json('close');
  await session.json('resume');
  await session.wait();
  const results = await play(world, session, ask({ question }), call('unchart', { id }), ask({ question }));
  expect(results).toEqual(containing('README.md', `Removed ${id}`, MISS));
  expect(model.lastRequest[agent]).toContain('[[say Hello.]]');
  expect(told()).toEqual([NOTE, OWN_NOTE, 'unchart']);

  await session.queue('[[mcp mine greet {}]]');
  expect(await session.wait()).toMatchObject({ state: 'blocked' });
  await answer(session, /greet/i, ENTER);
  await session.recorded(3);
  expect(model.toolResults.at(-1)).toContain('Hello from my own server.');
});
