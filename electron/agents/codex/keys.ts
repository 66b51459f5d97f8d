import path from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { spellBinding } from '../../terminal';
import type { LaunchRequest } from '../common/adapter';
import { attempt, projectFolders, readText } from '../signals/files';

const keys = z.union([z.string().transform((key) => [key]), z.array(z.string())]).optional();
const actions = z.object({ submit: keys, queue: keys, leader: keys }).optional();
const config = z.object({ tui: z.object({ keymap: z.object({ global: actions, composer: actions }) }) });

/** The values of a flag, in each way to write it. */
const valuesOf = (args: string[], ...names: string[]) =>
  args.flatMap((arg, index) => {
    if (names.includes(arg)) return args[index + 1] ?? [];
    return names.flatMap((name) => (arg.startsWith(`${name}=`) ? arg.slice(name.length + 1) : []));
  });

/** `--config` takes a value that is not TOML as a string. */
const parseSetting = (text: string) =>
  attempt(() => parse(text)) ?? attempt(() => parse(text.replace(/=(.*)/, "='$1'")));

/** The key that queues a prompt while Codex works submits it otherwise. */
export function submitKeys(home: string, { cwd, args }: LaunchRequest): string[] {
  const files = [
    path.join(home, 'config.toml'),
    ...valuesOf(args, '-p', '--profile').map((name) => path.join(home, `${name}.config.toml`)),
    ...projectFolders(cwd).map((folder) => path.join(folder, '.codex', 'config.toml')),
  ];
  const keymaps = [
    ...files.map((file) => attempt(() => parse(readText(file)))),
    ...valuesOf(args, '-c', '--config').map(parseSetting),
  ].flatMap((layer) => config.safeParse(layer).data?.tui.keymap ?? []);
  const last = (context: 'composer' | 'global', action: 'submit' | 'queue' | 'leader') =>
    keymaps.map((keymap) => keymap[context]?.[action]).findLast(Boolean);
  const bound = (action: 'submit' | 'queue') => last('composer', action) ?? last('global', action);
  const leader = last('global', 'leader')?.[0] ?? 'ctrl-x';
  return [...(bound('submit') ?? ['enter']), ...(bound('queue') ?? ['tab'])].map((key) =>
    spellBinding(key.replace(/^leader /, `${leader} `)),
  );
}
