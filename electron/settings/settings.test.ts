import fc from 'fast-check';
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { parse } from 'jsonc-parser';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { agentEdit } from '../../shared/agent-settings';
import { agentEntries, editsOfAgents } from '../agents/agent-settings';
import { applyEdit } from '../base/jsonc-edits';
import { SettingsFile } from './settings';

function settingsWith(content) {
  const folder = mkdtempSync(path.join(os.tmpdir(), 'turnwise-settings-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const settings = new SettingsFile(path.join(folder, 'settings.json'));
  if (content !== undefined) writeFileSync(settings.file, content);
  return settings;
}

test.each([undefined, '', '\n\n', '// nothing yet\n'])('%j gives the defaults, and can be updated', (content) => {
  const settings = settingsWith(content);
  expect(settings.values).toMatchObject({ maxFileMegabytes: 50, retentionDays: 14, quotaGigabytes: 5, agents: {} });
  expect(settings.update({ retentionDays: 3 }).retentionDays).toBe(3);
});

test('a BOM, CRLF, comments and a trailing comma are read, and an update keeps the comments', () => {
  const settings = settingsWith('\ufeff{\r\n\r\n  // a month\r\n  "retentionDays": 30,\r\n}\r\n');
  expect(settings.update({ quotaGigabytes: 1 })).toMatchObject({ retentionDays: 30, quotaGigabytes: 1 });
  expect(readFileSync(settings.file, 'utf8')).toContain('// a month');
});

test.each([
  ['{\n"retentionDays": 30\n"quotaGigabytes": 1}', /line 3: comma expected/],
  ['{"retentionDays": "30"}', /retentionDays: .*a number of days/],
  ['{"retention": 30}', /"retention"/],
  [' '.repeat(2 ** 20 + 1), /over the limit of 1 MB/],
])('a malformed file names its cause, keeps the last good values and is never overwritten (%#)', (content, cause) => {
  const settings = settingsWith('{"retentionDays": 90}');
  expect(settings.problem).toBeNull();
  writeFileSync(settings.file, content);
  expect(settings.problem).toMatch(cause);
  expect(settings.values.retentionDays).toBe(90);
  expect(() => settings.update({ retentionDays: 1 })).toThrow(cause);
  expect(readFileSync(settings.file, 'utf8')).toBe(content);
});

test('edits of agents keep every comment and every value that they do not name, and show no value', () => {
  const settings = settingsWith(`{
  "evaluator": { /* 1 */ "agent": "claude", "model": "haiku" /* 2 */ },
  "agents": {
    "claude": {
      "args": ["-v" /* 3 */],
      "env": {
        "KEY": "sesame", // 4
        // 5
        "OLD": "1" // 6
      }
    }, // 7
    "aider": { "command": "aider" },
  },
}`);
  const update = (patch, ...agents) =>
    settings.update(
      patch,
      editsOfAgents(
        settings.values,
        agents.map((edit) => agentEdit.parse(edit)),
      ),
    );
  const env = [
    { name: 'OLD', value: null },
    { name: 'NEW', value: '2' },
  ];
  const values = update(
    { evaluator: { agent: 'codex' } },
    { id: 'claude', action: 'change', command: '~/claude', args: ['-v'], env },
    { id: 'codex', action: 'change', name: '', env: [env[0]] },
    { id: 'aider', action: 'remove' },
    { id: 'goose', action: 'add', name: '', command: 'goose' },
  );
  expect(values.evaluator).toEqual({ agent: 'codex' });
  expect(values.agents).toEqual({
    claude: { command: '~/claude', args: ['-v'], env: { KEY: 'sesame', NEW: '2' } },
    goose: { command: 'goose', args: [], env: {} },
  });
  const text = readFileSync(settings.file, 'utf8');
  expect(text.match(/(?<=\/[/*] )\d/g).join('')).toBe('1234567');
  expect(JSON.stringify(agentEntries(values))).toMatch(/^(?!.*sesame).*"KEY"/);

  expect(() => update({ theme: 'dark' }, { id: 'claude', action: 'add', command: 'x' })).toThrow(/already an agent/);
  expect(() => update({}, { id: 'new', action: 'add', name: 'New' })).toThrow(/New needs a program/);
  expect(readFileSync(settings.file, 'utf8')).toBe(text);
});

test('a save goes through a chain of links, also a dangling one, to a file that only its owner can read', () => {
  const settings = settingsWith();
  const at = (name) => path.join(path.dirname(settings.file), name);
  mkdirSync(at('deep/dotfiles'), { recursive: true });
  symlinkSync('deep/dotfiles', at('dotfiles'));
  symlinkSync('dotfiles/link.json', settings.file);
  symlinkSync('../store/real.json', at('dotfiles/link.json'));
  const real = at('deep/store/real.json');
  expect(settings.problem).toMatch(/a link to nothing.*no snapshots expire/);
  expect([settings.update({ retentionDays: 3 }).retentionDays, settings.problem]).toEqual([3, null]);

  chmodSync(real, 0o644);
  settings.update({ quotaGigabytes: 1 });
  expect(JSON.parse(readFileSync(real, 'utf8'))).toEqual({ retentionDays: 3, quotaGigabytes: 1 });
  expect([readlinkSync(settings.file), readlinkSync(at('dotfiles/link.json'))]).toEqual([
    'dotfiles/link.json',
    '../store/real.json',
  ]);
  expect([statSync(real).mode & 0o777, readdirSync(at('deep/store'))]).toEqual([0o600, ['real.json']]);

  chmodSync(real, 0o400);
  expect(() => settings.update({ retentionDays: 4 })).toThrow(/real.json is read-only/);
  rmSync(real);
  expect(settings.values.retentionDays).toBe(3);
  symlinkSync(settings.file, real);
  expect(settings.problem).toMatch(/ELOOP/);
  expect(() => settings.update({ retentionDays: 4 })).toThrow(/ELOOP/);
});

test('a changed list keeps every comment in it', () => {
  const lists = fc.array(fc.constantFrom('a', 'b', '//c'), { maxLength: 4 });
  const layouts = fc.constantFrom(', // note\n', ' /* note */, ', ',\r\n// note\r\n');
  const property = fc.property(lists, lists, layouts, fc.boolean(), (old, value, separator, trailing) => {
    const items =
      old.map((item) => JSON.stringify(item)).join(separator) + (trailing && old.length > 0 ? separator : '');
    const before = `{ "args": [ // note\n${items}] }`;
    const after = applyEdit(before, { path: ['args'], value });
    const errors = [];
    expect([parse(after, errors, { allowTrailingComma: true }), errors]).toEqual([{ args: value }, []]);
    expect(after.match(/note/g)).toEqual(before.match(/note/g));
  });
  fc.assert(property, { seed: 12, numRuns: 1000 });
});
