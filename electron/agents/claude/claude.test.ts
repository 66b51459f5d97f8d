import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../../e2e/support/repository';
import { Screen } from '../../terminal/screen';
import { outline, recording, replay, turnsIn } from '../testing';
import { claude } from './claude';
import { interpretClaude } from './interpreter';

const request = { cwd: '/', env: {}, scratch: '/', help: '  --session-id <uuid>', args: [], addDirs: [] };
const argsFor = async (changes) => (await claude.launch({ ...request, ...changes })).args;

test('names a new conversation, unless one is resumed or the user picks one', async () => {
  expect(await argsFor({ prompt: '--help', addDirs: ['/lib'] })).toEqual([
    '--session-id',
    expect.stringMatching(/^[\da-f-]{36}$/),
    '--add-dir',
    '/lib',
    '--',
    '--help ',
  ]);
  expect(await argsFor({ conversation: 'old' })).toEqual(['--resume', 'old']);
  expect(await argsFor({ args: ['--resume=theirs'] })).toEqual(['--resume=theirs']);
});

test("resumes the session's own conversation, not the one that the user first picked", async () => {
  const args = ['--resume', 'theirs', '--model', 'opus', '-c', '--fork-session'];
  expect(await argsFor({ args, conversation: 'ours' })).toEqual(['--model', 'opus', '--resume', 'ours']);
});

test('pastes in pieces too short to be marked as pasted, without invisible characters', () => {
  const text = `a\n\nb\nc\n${'😀'.repeat(900)}`;
  const pieces = claude.promptKeys(`\u200b${text}`).split('\x1b[201~');
  expect(pieces.map((piece) => piece.replace('\x1b[200~', '')).join('')).toBe(`${text} `);
  expect(pieces.filter((piece) => piece.length > 800 || /\n./s.test(piece) || !piece.isWellFormed())).toEqual([]);
});

test('a version that sends no status reports is followed by its process file', () => {
  const batches = recording('claude', 'dialogs');
  const silent = batches.map(({ at, signals }) => ({ at, signals: signals.filter((signal) => !signal.report) }));
  const events = replay(interpretClaude, silent);
  expect(turnsIn(events).map(({ outcome }) => outcome)).toEqual(['done', 'done', 'interrupted']);
  expect(events.filter(({ type }) => type === 'blocked')).toHaveLength(3);
});

test("behind a launcher it finds its own process file, past a stale one and another instance's", async () => {
  const config = mkdtempSync(path.join(os.tmpdir(), 'turnwise-claude-'));
  onTestFinished(() => rmSync(config, { recursive: true }));
  const launch = await claude.launch({ ...request, env: { CLAUDE_CONFIG_DIR: config } });
  const [, id] = launch.args;
  const events = [];
  const screen = new Screen({ cols: 80, rows: 24 }, () => {});
  const stop = launch.follow({ pid: 100, screen }, (event) => events.push(event));
  const processFile = (sessionId, startedAt = Date.now()) => JSON.stringify({ sessionId, startedAt, status: 'busy' });
  const row = (content) =>
    `${JSON.stringify({ type: 'user', origin: { kind: 'human' }, message: { content }, timestamp: new Date() })}\n`;

  writeFiles(config, {
    'sessions/100.json': processFile('stale', 0),
    'sessions/101.json': processFile('other'),
    'sessions/102.json': processFile(id),
    'projects/a/stale.jsonl': row('stale'),
    'projects/a/other.jsonl': row('other'),
    [`projects/b/${id}.jsonl`]: row('first'),
  });
  await expect.poll(() => outline(events)).toEqual(['working', 'key: first']);
  writeFiles(config, { 'sessions/102.json': processFile('cleared'), 'projects/b/cleared.jsonl': '' });
  appendFileSync(path.join(config, 'projects/b/cleared.jsonl'), row('second'));
  await stop();

  expect(outline(events)).toEqual(['working', 'key: first', 'added: second']);
  expect(events.at(-1)).toEqual({ type: 'conversation', id: 'cleared' });
});
