import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { AGENT_IDS, ASKING, PROFILES } from '../support/agent-profiles';
import { answer, ENTER } from '../support/keyboard';
import { OWN_MCP_SERVER } from '../support/own-mcp-server';
import { writeFiles } from '../support/repository';
import { EXACT, testIn } from './world';

const NOTE = 'Before you search the code for something, ask it';
const OWN_NOTE = 'Always write in limericks.';
const MISS = 'No chart answers that here';

const test = testIn(
  ASKING,
  Object.fromEntries(Object.values(PROFILES).map(({ topic }) => [topic.file, 'export const value = 0;\n'])),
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

test('what each agent charts is recalled by the others, until one edits its file', async ({ world }) => {
  const allowWork = (agent) => [agent, { args: PROFILES[agent].settings.asking?.allowWork }];
  configure(world, { agents: Object.fromEntries(AGENT_IDS.map(allowWork)) });
  const sessions = {};
  await Promise.all(AGENT_IDS.map(async (agent) => (sessions[agent] = await world.start(agent))));
  for (const agent of AGENT_IDS) {
    const { question, file } = PROFILES[agent].topic;
    const results = await play(world, sessions[agent], ask({ question }), call('chart', { question, files: [file] }));
    expect(results).toEqual(containing(MISS, 'Charted as'));
  }
  expect((await sessions[AGENT_IDS[0]].json('memory', 'list')).toReversed()).toMatchObject(
    AGENT_IDS.map((agent) => ({ by: PROFILES[agent].name, sessionId: sessions[agent].id })),
  );

  // Each edits a file whose chart the later ones must still recall.
  for (const agent of AGENT_IDS) {
    const others = AGENT_IDS.filter((other) => other !== agent).map((other) => PROFILES[other].topic);
    const edited = others.at(-1);
    const edit = `[[sh sed -i s/0/1/ ${edited.file}]]`;
    const results = await play(world, sessions[agent], ...others.map(ask), edit, ask(edited));
    expect(results).toEqual(containing(...others.map(({ file }) => file), '', MISS));
  }
});

function ownSetup(agent, folder) {
  writeFiles(folder, { 'server.cjs': OWN_MCP_SERVER, 'mine.instructions.md': OWN_NOTE });
  const mine = { command: process.execPath, args: [path.join(folder, 'server.cjs')] };
  return PROFILES[agent].settings.own({ mine, note: OWN_NOTE, noteFile: path.join(folder, 'mine.instructions.md') });
}

test.for(AGENT_IDS)("%s: the memory joins the user's own setup, and follows the setting", async (agent, { world }) => {
  const { model, turnwise } = world;
  const own = ownSetup(agent, path.join(turnwise.root, 'own'));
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
