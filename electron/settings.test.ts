import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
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
