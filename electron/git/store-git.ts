import { join } from 'node:path';
import { without } from '../base/variables';
import { asOptions, Git, WITH_REF_FILES } from './git';

/**
 * Git in a snapshot store, which no config, attributes file or `GIT_*` variable of the user reaches. It can also read
 * the folder of objects that is `borrowed`.
 */
export function storeGit(dir: string, borrowed?: string): Git {
  const nothing = join(dir, 'nothing');
  const env = {
    ...without(process.env, /^GIT_/i),
    LC_ALL: 'C',
    GIT_FLUSH: '1',
    GIT_CONFIG_GLOBAL: nothing,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ATTR_NOSYSTEM: '1',
    ...WITH_REF_FILES,
    // Quoted, since a path may hold the separator of this list.
    ...(borrowed && { GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${borrowed.replace(/["\\]/g, '\\$&')}"` }),
  };
  const settings = [`core.attributesFile=${nothing}`, 'merge.directoryRenames=false'];
  return new Git(dir, env, [`--git-dir=${dir}`, ...asOptions(settings)]);
}
