import type { BytePath } from '../base/byte-paths';
import type { UserGit } from './user-git';

/** A checkout's ignored paths. A folder that is ignored whole stands for its files, and ends in a slash. */
export const listIgnoredTops = (git: UserGit, signal?: AbortSignal): Promise<BytePath[]> =>
  git.fields(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'], { signal });
