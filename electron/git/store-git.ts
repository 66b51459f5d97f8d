import { join } from 'node:path';
import { without } from '../base/variables';
import { asOptions, Git } from './git';

/** Git in a snapshot store, which no config, attributes file or `GIT_*` variable of the user reaches. */
export function storeGit(dir: string): Git {
  const nothing = join(dir, 'nothing');
  const env = {
    ...without(process.env, /^GIT_/i),
    LC_ALL: 'C',
    GIT_FLUSH: '1',
    GIT_CONFIG_GLOBAL: nothing,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ATTR_NOSYSTEM: '1',
  };
  const settings = [`core.attributesFile=${nothing}`, 'merge.directoryRenames=false'];
  return new Git(dir, env, [`--git-dir=${dir}`, ...asOptions(settings)]);
}
