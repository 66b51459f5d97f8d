// `DATABASE_URL=scratch turnwise new` must not get the database of an `.envrc`.
import path from 'node:path';
import { without, type Environment } from '../base/variables';
import { diffOf, DIRENV_STATE, unloaded, unloadingTo } from './direnv';

/** These may be lists of folders, which an `.envrc` and the user both add to. */
const FOLDER_LIST = /(PATH|_DIRS)$/i;

const foldersIn = (list?: string) => list?.split(path.delimiter).filter(Boolean) ?? [];

/** `loaded` behind the folders that `own` has put before `earlier`, as a virtual environment does. Null if `own` replaces that. */
function joined(own: string | undefined, earlier: string | undefined, loaded: string | undefined) {
  const [folders, known] = [foldersIn(own), new Set(foldersIn(earlier))];
  const first = folders.findIndex((folder) => known.has(folder));
  if (first < 0 || loaded === undefined) return null;
  return [...new Set([...folders.slice(0, first), ...foldersIn(loaded)])].join(path.delimiter);
}

/**
 * `loaded`, which direnv made of `given`, with what was set or unset in `given` on purpose: since direnv last loaded there, or
 * else since the `login`. What the `.envrc` unsets stays unset, unless it was set again after that.
 */
export function withOwnVariables(loaded: Environment, given: Environment, login: Environment): Environment {
  const { p: previous, n: earlier }: Record<'p' | 'n', Environment> = diffOf(given);
  const result = { ...loaded };
  for (const name of Object.keys(without({ ...previous, ...earlier, ...given }, DIRENV_STATE))) {
    const [value, wasLoaded] = [given[name], name in earlier || name in previous];
    const list = FOLDER_LIST.test(name) && joined(value, (wasLoaded ? earlier : loaded)[name], loaded[name]);
    const isOwn = wasLoaded ? value !== earlier[name] : value !== login[name] && name in loaded;
    if (list) result[name] = list;
    else if (isOwn && value === undefined) delete result[name];
    else if (isOwn) result[name] = value!;
  }
  return result.DIRENV_DIR ? unloadingTo(unloaded(given), result) : result;
}
