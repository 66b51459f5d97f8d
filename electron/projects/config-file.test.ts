import fc from 'fast-check';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { addToConfig, readConfigFile } from './config-file';

const folder = mkdtempSync(path.join(os.tmpdir(), 'turnwise-config-'));
const file = path.join(folder, '.turnwise.json');
afterAll(() => rmSync(folder, { recursive: true }));

function read(content) {
  writeFileSync(file, content);
  return readConfigFile(file);
}

const CLEAN = '{"checks":[{"name":"test","run":"npm test"}]}';

test('layout, comments and time limits do not change what is trusted, and commands do', () => {
  const clean = read(CLEAN);
  expect(clean.checks).toEqual([{ name: 'test', run: 'npm test', timeoutSeconds: 600 }]);
  expect(read('\ufeff\r\n{ // ours\r\n\r\n"checks": [{ "run": "npm test", "name": "test", },],\r\n}\r\n')).toEqual(
    clean,
  );
  expect(read(CLEAN.replace('"}', '","timeoutSeconds":5}')).fingerprint).toBe(clean.fingerprint);
  for (const other of [CLEAN.replace('npm test', 'true'), CLEAN.replace('{', '{"setup":"x",'), '{"checks":[]}']) {
    expect(read(other).fingerprint).not.toBe(clean.fingerprint);
  }
});

test.each([
  ['{\n"checks": [\n{"name": "a" "run": "b"}]}', /line 3: comma expected/],
  ['{\n\n"check": []}', /line 3: .*"check"/],
  ['{"checks": [\n{"name": "a", "run": "b"},\n{"name": "a", "run": "c"}]}', /line 3: .*another check has this name/],
  ['{"checks": [{"name": "a", "run": "b",\n"timeoutSeconds": 0}]}', /line 2: .*number of seconds/],
  ['[]', /line 1: .*expected object/],
  [Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), /utf-8/i],
  [' '.repeat(2 ** 20 + 1), /over the limit of 1 MB/],
])('a malformed file names its cause, and offers no command (%#)', (content, cause) => {
  expect(read(content)).toMatchObject({ status: 'malformed', problem: expect.stringMatching(cause), checks: [] });
});

test.each(['', '// later\n', '{}', '{ // ours\r\n "checks": [],\r\n}'])('any check can be added to %j', (start) => {
  const command = fc.string({ unit: 'grapheme', minLength: 1 }).filter((run) => /\S/.test(run));
  fc.assert(
    fc.property(command, (run) => {
      read(start);
      addToConfig(file, {
        checks: [
          { name: 'a', run },
          { name: 'b', run },
        ],
      });
      expect(readConfigFile(file).checks).toMatchObject([{ run }, { run }]);
      expect(readFileSync(file, 'utf8').includes('ours')).toBe(start.includes('ours'));
    }),
    { seed: 5, numRuns: 25 },
  );
});
