export type Environment = Record<string, string>;

/** Set by `turnwise FOLDER`, whose variables are meant for that project alone. */
export const OPENED_VARIABLE = 'TURNWISE_OPENED';
/** The folder in which `turnwise` or `serve` ran. If that is in a project, the same holds. */
export const STARTED_IN_VARIABLE = 'TURNWISE_STARTED_IN';

/** Git sets these for its hooks and aliases. Inherited, they would point another git at that repository. */
export const OF_ONE_REPOSITORY =
  /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|(INTERNAL_SUPER_)?PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|NAMESPACE|GRAFT_FILE|SHALLOW_FILE|CONFIG|REFLOG_ACTION|\w+_PATHSPECS)$/i;

/** A plain copy of `env`, less the variables that match. */
export function without(env: NodeJS.ProcessEnv, ...names: RegExp[]): Environment {
  const kept: Environment = {};
  for (const [name, value] of Object.entries(env)) {
    if (value === undefined || names.some((pattern) => pattern.test(name))) continue;
    // Windows spells it `Path`, and two spellings in one environment are ambiguous.
    kept[name === 'Path' ? 'PATH' : name] = value;
  }
  return kept;
}
