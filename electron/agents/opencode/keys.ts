import path from 'node:path';
import { z } from 'zod';
import { parseLeniently } from '../../base/jsonc';
import { spellBinding } from '../../terminal';
import type { LaunchRequest } from '../common/adapter';
import { agentFolder, attempt, projectFolders, readText } from '../signals/files';

const key = z.union([z.string(), z.object({ key: z.string() }).transform((binding) => binding.key)]);
const keys = z
  .union([key, z.array(key).transform((all) => all.join(',')), z.literal(false).transform(() => 'none')])
  .optional()
  .catch(undefined);
const config = z.object({ keybinds: z.object({ input_submit: keys, prompt_submit: keys, leader: keys }) });

/** Where a folder has no `tui.json`, OpenCode moves the keys of its `opencode.json` into one as it starts. */
function filesIn(folder: string) {
  const names = readText(path.join(folder, 'tui.json')) ? ['tui'] : ['opencode', 'tui'];
  return names.flatMap((name) => [`${name}.json`, `${name}.jsonc`]).map((name) => path.join(folder, name));
}

export function submitKeys(request: LaunchRequest): string[] {
  const { cwd, env } = request;
  const projects = env.OPENCODE_DISABLE_PROJECT_CONFIG ? [] : projectFolders(cwd);
  const files = [
    ...filesIn(path.join(agentFolder(request, 'XDG_CONFIG_HOME', '.config'), 'opencode')),
    ...(env.OPENCODE_TUI_CONFIG ? [path.resolve(cwd, env.OPENCODE_TUI_CONFIG)] : []),
    ...projects.flatMap(filesIn),
    ...projects.flatMap((folder) => filesIn(path.join(folder, '.opencode'))),
    ...filesIn(agentFolder(request, 'OPENCODE_CONFIG_DIR', '.opencode')),
  ];
  const layers = files.flatMap(
    (file) => config.safeParse(attempt(() => parseLeniently(readText(file), file))).data?.keybinds ?? [],
  );
  const bound = (action: keyof (typeof layers)[number], usual: string) =>
    (layers.map((layer) => layer[action]).findLast(Boolean) ?? usual).split(',').filter((each) => each !== 'none');
  const [leader] = bound('leader', 'ctrl+x');
  return [...bound('input_submit', 'return'), ...bound('prompt_submit', 'none')].map((each) =>
    spellBinding(each.replace('<leader>', `${leader} `)),
  );
}
