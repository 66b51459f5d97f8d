import path from 'node:path';
import { shellEnv } from 'shell-env';
import { TOO_LATE, within } from '../deadline';

export type Environment = Record<string, string>;

export const without = (env: NodeJS.ProcessEnv, names: RegExp): Environment =>
  Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value === undefined || names.test(name) ? [] : [[name, value]])),
  );

/** Git sets these for its hooks and aliases. Inherited, they would point another git at that repository. */
export const OF_ONE_REPOSITORY =
  /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|(INTERNAL_SUPER_)?PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|NAMESPACE|GRAFT_FILE|SHALLOW_FILE|CONFIG|REFLOG_ACTION|\w+_PATHSPECS)$/i;

const LOGIN_SHELL_TIMEOUT_MS = 10_000;

/** They describe the terminal, the git command or the runtime that started Turnwise, and would mislead an agent. */
const OF_THE_LAUNCHER = new RegExp(
  `^(${[
    'TERM_PROGRAM(_VERSION)?|TERM_SESSION_ID|LC_TERMINAL(_VERSION)?|VTE_VERSION|WT_SESSION|TMUX(_PANE)?|STY',
    '(ITERM|KITTY|WEZTERM|GHOSTTY|ALACRITTY|VSCODE)_.*|COLUMNS|LINES|SHLVL|OLDPWD|_',
    'TURNWISE_(AGENT|SESSION|ROOT|PORT|PORT_LAST|CHECK|SHELL|BISECT|ONE_SHOT|PROBE|MEMORY_TOKEN)',
    'GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX)|ELECTRON_RUN_AS_NODE|NODE_CHANNEL_FD|npm_.*|INIT_CWD',
  ].join('|')})$`,
);

/** Set by `shell-env` for its own run of the shell. */
const OF_THE_PROBE = /^(DISABLE_AUTO_UPDATE|ZSH_TMUX_AUTOSTART(ED)?)$/;

/** The environment that the user has in their own terminal. An app started from the Dock inherits almost none of it. */
export async function userEnvironment(): Promise<Environment> {
  const login = await within(LOGIN_SHELL_TIMEOUT_MS, shellEnv(process.env.SHELL)).catch(() => ({}));
  return withLocale(mergeEnvironments(process.env, login === TOO_LATE ? {} : login));
}

/** On macOS it is the terminal app that sets a locale. With none, a shell garbles whatever is not ASCII. */
export function withLocale(env: Environment, platform: string = process.platform): Environment {
  return platform === 'darwin' && !env.LANG && !env.LC_ALL && !env.LC_CTYPE ? { ...env, LANG: 'en_US.UTF-8' } : env;
}

export function mergeEnvironments(inherited: NodeJS.ProcessEnv, login: NodeJS.ProcessEnv): Environment {
  // The later lines of a multi-line value come back from the shell as entries with impossible names.
  const fromLogin = Object.entries(login).filter(([name]) => /^[A-Za-z_]\w*$/.test(name) && !OF_THE_PROBE.test(name));
  const merged: Environment = {};
  for (const [name, value] of [...fromLogin, ...Object.entries(inherited)]) {
    // Windows spells it `Path`, and two spellings in one environment are ambiguous.
    if (value !== undefined && !OF_THE_LAUNCHER.test(name) && name.toUpperCase() !== 'PATH') merged[name] = value;
  }
  return { ...merged, PATH: mergePaths(inherited, login) };
}

/** The login shell's order holds, after whatever was added on purpose for this run, such as a virtual environment. */
function mergePaths(inherited: NodeJS.ProcessEnv, login: NodeJS.ProcessEnv) {
  const [own = [], ofLogin = []] = [inherited, login].map((env) => env.PATH?.split(path.delimiter) ?? []);
  const folders = new Set([...own.filter((folder) => !ofLogin.includes(folder)), ...ofLogin]);
  // `npm start` puts Turnwise's own tools first, where they would shadow the user's.
  for (let at = inherited.npm_config_local_prefix; at; at = at === path.dirname(at) ? '' : path.dirname(at)) {
    folders.delete(path.join(at, 'node_modules', '.bin'));
  }
  folders.delete('');
  return [...folders].join(path.delimiter);
}
