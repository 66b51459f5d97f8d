import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { AGENT_IDS, agentsWith, PROFILES } from '../../e2e/support/agent-profiles';
import { Screen } from '../terminal/screen';
import { adapters } from './adapters';
import { interpreterOf, outline, recordedScreens, recording, replay, turnsIn } from './testing';

/** What the scripted model claims for so many requests. */
const tokens = (requests) => ({ input: 80 * requests, cached: 20 * requests, output: 7 * requests });
const turn = (prompt, outcome = 'done') => ['working', `key: ${prompt}`, 'idle', outcome];

test('each adapter has a test profile', () => {
  expect(adapters.map(({ id }) => id).sort()).toEqual(AGENT_IDS);
});

describe.each(AGENT_IDS)('the recorded signals of %s', async (agent) => {
  const interpreter = await interpreterOf(agent);
  const play = (scenario, change = (batches) => batches) =>
    replay(interpreter, change(recording(agent, scenario)), scenario === 'two-turns');

  test('give each turn its prompt, reply, model and tokens', () => {
    const events = play('two-turns');
    const prompts = ['[[write a.txt one]] [[say Wrote it.]]', '/not a command\n\n2\n3\n4 [[say Read it.]]'];
    expect(outline(events)).toEqual(prompts.flatMap((prompt) => turn(prompt)));
    expect(turnsIn(events)).toMatchObject([
      { reply: 'Wrote it.', model: expect.stringMatching(PROFILES[agent].model.name), tokens: tokens(2) },
      { reply: 'Read it.', tokens: tokens(1) },
    ]);
  });

  test('show an interrupt, with or without output before it', () => {
    expect(outline(play('interrupts'))).toEqual([
      'idle',
      ...turn('[[hold gate]]', 'interrupted'),
      ...turn('[[stall early]]', 'interrupted'),
    ]);
  });

  test('show an API error, which the next turn does not inherit', () => {
    const [failed, next] = turnsIn(play('api-error'));
    expect(failed).toMatchObject({ outcome: 'failed', error: expect.stringMatching(/^[^{]*Scripted failure$/) });
    expect(failed.reply).toBeUndefined();
    expect(next).toMatchObject({ outcome: 'done', reply: 'Better.' });
    expect(next.error).toBeUndefined();
  });

  test('show dialogs within their turns, and a refusal as an interrupt', () => {
    const events = play('dialogs');
    const states = outline(events).filter((line) => line !== 'working' && !line.startsWith('key'));
    expect(states.join(' ')).toBe('idle permission idle done question idle done permission idle interrupted');
    expect(turnsIn(events)).toHaveLength(3);
  });

  test('add a prompt that comes while it works to the running turn', () => {
    expect(turnsIn(play('joined'))).toMatchObject([
      { prompt: '[[hold gate]] [[write a.txt one]]\n\n[[say Both.]]', reply: 'Both.', outcome: 'done' },
    ]);
  });

  test("keep the turn open for a subagent, whose prompt and reply are not the turn's", () => {
    const prompt = '[[subagent <<sh sleep 4>> <<write a.txt one>> <<say Helped.>>]]';
    expect(outline(play('subagent'))).toEqual(['idle', ...turn(prompt)]);
    expect(turnsIn(play('subagent'))).toMatchObject([{ reply: 'Done.' }]);
    // The subagent sleeps for four seconds, so it is still at work in the recording's last two.
    const cut = (batches) => batches.filter(({ at }) => at < batches.at(-1).at - 2000);
    expect(outline(play('subagent', cut))).toEqual(['idle', 'working', `key: ${prompt}`]);
  });

  test('end a turn while its background command runs on', () => {
    const woken = { trigger: 'agent', prompt: expect.stringContaining('"Background job"'), outcome: 'done' };
    expect(turnsIn(play('background'))).toMatchObject([
      { trigger: 'key', outcome: 'done' },
      { trigger: 'key', prompt: '[[say Meanwhile.]]', reply: 'Meanwhile.', outcome: 'done' },
      ...(PROFILES[agent].wakesAfterBackground ? [woken] : []),
    ]);
  });

  test('make turns of /init and a ! command, none of /compact, and follow a fresh conversation', () => {
    const events = play('commands');
    expect(turnsIn(events)).toMatchObject([
      { prompt: expect.stringMatching(/^\/init$|AGENTS\.md/), outcome: 'done' },
      { prompt: '!echo one > a.txt', trigger: 'key', outcome: 'done' },
      { prompt: '[[say Fresh.]]', reply: 'Fresh.', outcome: 'done' },
    ]);
    expect(new Set(events.filter(({ type }) => type === 'conversation').map(({ id }) => id)).size).toBe(2);
  });

  test('leave open the turn of an agent that was killed', () => {
    expect(outline(play('killed'))).toEqual(['idle', 'working', 'key: [[hold gate]]']);
  });

  test('mean the same among records of unknown types and shapes', () => {
    const strangers = [
      null,
      7,
      {},
      { type: 'novel' },
      { type: 'user', message: 1 },
      { type: 'event_msg', payload: [] },
    ];
    const withStrangers = (signal) => {
      const field = ['row', 'record', 'event'].find((name) => name in signal);
      return [...(field ? strangers.map((stranger) => ({ ...signal, [field]: stranger })) : []), signal];
    };
    const mix = (batches) => batches.map(({ at, signals }) => ({ at, signals: signals.flatMap(withStrangers) }));
    expect(play('dialogs', mix)).toEqual(play('dialogs'));
  });
});

test.each(agentsWith(({ keys }) => keys.queue))(
  '%s: a prompt in its own queue starts a turn with no idle before',
  async (agent) => {
    const events = replay(await interpreterOf(agent), recording(agent, 'queued'));
    expect(outline(events).slice(2)).toEqual([
      'key: [[stall gate]] [[say First.]]',
      'done',
      'queue: [[stall next]] [[say Second.]]',
      'idle',
      'done',
    ]);
    expect(turnsIn(events)).toMatchObject([
      { reply: 'First.', tokens: tokens(1) },
      { reply: 'Second.', tokens: tokens(1) },
    ]);
  },
);

test.each(agentsWith(({ keys }) => keys.trust))('%s: the question of trust blocks', async (agent) => {
  expect(outline(replay(await interpreterOf(agent), recording(agent, 'trust')))).toEqual(['permission']);
});

test.each(agentsWith((profile) => profile.leavesTurnRunning))(
  '%s: a turn lasts while /new leaves it running',
  async (agent) => {
    expect(turnsIn(replay(await interpreterOf(agent), recording(agent, 'left-running')))).toMatchObject([
      { reply: 'Done.', tokens: tokens(2), outcome: 'done' },
    ]);
  },
);

describe.each(adapters)('$name', (adapter) => {
  test('gets no flag that its version lacks, and without signals reports and writes nothing', async () => {
    const home = mkdtempSync(path.join(os.tmpdir(), 'turnwise-adapter-'));
    onTestFinished(() => rmSync(home, { recursive: true }));
    const env = { HOME: home, USERPROFILE: home };
    const toolServer = {
      name: 'turnwise',
      url: 'http://127.0.0.1:1/mcp',
      token: 'secret',
      tools: ['ask'],
      note: 'Ask.',
    };
    const launch = await adapter.launch({
      cwd: home,
      env,
      scratch: home,
      help: '',
      args: ['--mine'],
      addDirs: [],
      toolServer,
    });
    const screen = new Screen({ cols: 80, rows: 24 }, () => {});
    const events = [];
    const stop = launch.follow({ pid: 1, screen }, (event) => events.push(event));
    screen.xterm.write('\x1b]0;Some title\x07\x1b]9;A notice\x07Welcome\r\n> ');
    await stop();

    expect(launch.args).toEqual(['--mine']);
    expect(events).toEqual([]);
    expect(readdirSync(home)).toEqual([]);
  });

  test('knows its empty input from a draft, a picker and a dialog', async () => {
    const [verdicts, drafts] = [{}, {}];
    for (const [name, { size, output }] of Object.entries(recordedScreens(adapter.id))) {
      const screen = new Screen(size, () => {});
      screen.xterm.write(output);
      await screen.settled();
      verdicts[name] = adapter.showsEmptyInput(screen);
      const draft = adapter.readDraft(screen);
      drafts[name] = draft && `${draft.before}|${draft.after}`.trim();
    }
    expect(drafts).toMatchObject({
      afterTurn: '|',
      draft: 'my draft|',
      draftFromStart: '|my draft',
      shellMode: null,
      picker: null,
      permission: null,
    });
    expect(verdicts).toEqual({
      fresh: true,
      afterTurn: true,
      draft: false,
      draftFromStart: false,
      shellMode: false,
      picker: false,
      permission: false,
    });
  });
});
