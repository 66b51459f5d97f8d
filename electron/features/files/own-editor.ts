import spawn from 'cross-spawn';
import { once } from 'node:events';
import path from 'node:path';
import which from 'which';
import type { EditorSettings } from '../../../shared/settings';
import { TOO_LATE, within } from '../../base/deadline';
import { expandHome } from '../../base/paths';
import { messageOf, Refusal } from '../../base/refusal';
import type { Environment } from '../../base/variables';

/** A launcher that fails does so at once; an editor that is still running by then has started. */
const START_MS = 1000;

const LIKE_CODE = ['{folder}', '--goto', '{file}:{line}'];
const LIKE_IDEA = ['{folder}', '--line', '{line}', '{file}'];

/** In the order that they are looked for. */
const KNOWN = new Map([
  ['code', LIKE_CODE],
  ['cursor', LIKE_CODE],
  ['windsurf', LIKE_CODE],
  ['codium', LIKE_CODE],
  ['zed', ['{folder}', '{file}:{line}']],
  ['subl', ['{folder}', '{file}:{line}']],
  ['idea', LIKE_IDEA],
  ['webstorm', LIKE_IDEA],
  ['pycharm', LIKE_IDEA],
]);

interface Target {
  folder: string;
  file: string;
  line: number;
}

export async function openInOwnEditor({ command, args }: EditorSettings, env: Environment, target: Target) {
  const program = await find(command, env);
  const { name } = path.parse(program);
  const template = command && args.length > 0 ? args : (KNOWN.get(name) ?? []);
  const whole = template.some((arg) => arg.includes('{file}')) ? template : [...template, '{file}'];
  const filled = (target.file === target.folder ? forFolder(whole) : whole).map((arg) =>
    arg.replace(/\{(folder|file|line)\}/g, (_, key: keyof Target) => String(target[key])),
  );
  const child = spawn(program, filled, { cwd: target.folder, env, ...windowOptions(program), stdio: 'ignore' });
  child.unref();
  const ended = await within(START_MS, once(child, 'exit')).catch((error: unknown) => {
    throw new Refusal(`Cannot start ${program}: ${messageOf(error)}.`);
  });
  if (ended === TOO_LATE || ended[0] === 0) return name;
  throw new Refusal(`${program} ended with ${ended[0] ?? ended[1]}. Check the editor in Settings.`);
}

/** On Windows a detached `.cmd` launcher gets a console window, and hiding that of an `.exe` would hide the editor. */
export function windowOptions(program: string, platform: string = process.platform) {
  const isScript = platform === 'win32' && /\.(cmd|bat)$/i.test(program);
  return { detached: !isScript, windowsHide: isScript };
}

/** A folder has no line, so only the arguments before the first placeholder apply. */
function forFolder(template: string[]) {
  const first = template.findIndex((arg) => /\{(folder|file|line)\}/.test(arg));
  return [...template.slice(0, first).filter((arg) => !/^--(goto|line)$/.test(arg)), '{folder}'];
}

async function find(command: string, env: Environment): Promise<string> {
  for (const candidate of command ? [expandHome(command)] : KNOWN.keys()) {
    const found = await which(candidate, { path: env.PATH, nothrow: true });
    if (found) return path.resolve(found);
  }
  throw new Refusal(
    command
      ? `The editor \`${command}\` was not found. Correct it in Settings.`
      : `None of ${[...KNOWN.keys()].join(', ')} is on your PATH. Name your editor in Settings.`,
  );
}
