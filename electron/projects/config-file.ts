import { applyEdits, modify } from 'jsonc-parser';
import { createHash } from 'node:crypto';
import { lstatSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { DEFAULT_TIMEOUT_SECONDS, type ProjectConfig } from '../../shared/checks';
import { parseJsonc, readConfigText } from '../base/jsonc';
import { stampOf } from '../base/paths';
import { messageOf, Refusal } from '../base/refusal';

export const CONFIG_NAME = '.turnwise.json';

const command = z
  .string('expected a command, as text')
  .max(10_000, 'a command can have at most 10,000 characters')
  .regex(/\S/, 'the command is empty')
  .regex(/^[^\0]*$/, 'a command cannot hold a NUL');

const check = z.strictObject({
  name: z.string('expected a name, as text').trim().min(1, 'the name is empty').max(100),
  run: command,
  timeoutSeconds: z
    .number('expected a number of seconds, over 0 and at most 86,400')
    .positive()
    .max(86_400)
    .default(DEFAULT_TIMEOUT_SECONDS),
});

const configFile = z.strictObject({
  $schema: z.string().optional(),
  copy: z.array(z.string().min(1)).default([]),
  setup: command.nullable().default(null),
  teardown: command.nullable().default(null),
  run: command.nullable().default(null),
  checks: z
    .array(check)
    .max(100, 'there can be at most 100 checks')
    .superRefine((checks, context) => {
      const twin = checks.findIndex(({ name }, index) => checks.findIndex((other) => other.name === name) < index);
      if (twin >= 0) context.addIssue({ code: 'custom', path: [twin, 'name'], message: 'another check has this name' });
    })
    .default([]),
});

/** Knows nothing of trust, so a sound file comes back `untrusted`. */
export function readConfigFile(file: string): ProjectConfig {
  const empty = { file, problem: null, checks: [], setup: null, teardown: null, run: null, copy: [], fingerprint: '' };
  if (!stampOf(file)) return { ...empty, status: 'absent' };
  try {
    const { checks, setup, teardown, run, copy } = parseJsonc(readConfigText(file), configFile);
    // A file without these keeps the fingerprint under which it was trusted.
    const rest = (teardown ?? run) ? [teardown, run] : [];
    const commands = JSON.stringify([checks.map((one) => [one.name, one.run]), setup, ...rest]);
    const fingerprint = createHash('sha256').update(commands).digest('hex');
    return { ...empty, status: 'untrusted', checks, setup, teardown, run, copy, fingerprint };
  } catch (error) {
    return { ...empty, status: 'malformed', problem: `Cannot read ${file}: ${messageOf(error).replace(/\.$/, '')}.` };
  }
}

export type Additions = Partial<Pick<ProjectConfig, 'copy' | 'setup' | 'run' | 'checks'>>;

/** Keeps the file's comments and layout. */
export function addToConfig(file: string, { copy = [], setup, run, checks = [] }: Additions): void {
  // A repository can come with a link there, to any file of the user's.
  if (lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new Refusal(`${file} is a link, so nothing was written to it. Edit it by hand.`);
  }
  let text = readConfigText(file) || '{}\n';
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const set = (place: (string | number)[], value: unknown) =>
    (text = applyEdits(text, modify(text, place, value, { formattingOptions })));
  for (const pattern of copy) set(['copy', -1], pattern);
  if (setup) set(['setup'], setup);
  if (run) set(['run'], run);
  for (const one of checks) set(['checks', -1], { name: one.name, run: one.run });
  // Throws before a file is written that could not be read again.
  parseJsonc(text, configFile);
  writeFileSync(file, text);
}
