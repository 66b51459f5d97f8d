import path from 'node:path';
import { adapters } from '../agents';
import { OF_ONE_REPOSITORY, without, type Environment } from '../base/variables';

/** Lists the variables that Turnwise gave to one launch of an agent, so that no other session inherits them. */
export const LAUNCH_VARIABLE = 'TURNWISE_LAUNCH_VARIABLES';

const anyOf = (patterns: string[], flags?: string) => new RegExp(`^(${patterns.join('|')})$`, flags);

/**
 * These variables describe the terminal, the runtime or the agent that a command ran under, and would mislead another
 * agent.
 */
const OF_THE_PARENT = anyOf([
  'TERM_PROGRAM(_VERSION)?|TERM_SESSION_ID|LC_TERMINAL(_VERSION)?|VTE_VERSION|WT_SESSION|TMUX(_PANE)?|STY',
  // VS Code's `GIT_ASKPASS` works only with its `VSCODE_GIT_*`.
  '(ITERM|KITTY|WEZTERM|GHOSTTY|ALACRITTY|VSCODE(?!_GIT_))_.*|COLUMNS|LINES|SHLVL|(OLD)?PWD|_',
  'TURNWISE_(AGENT|SESSION|ROOT|PORT|PORT_LAST|RUN|SHELL|BISECT|LANDING|MEMORY_TOKEN|OPENED|STARTED_IN|LAUNCH_VARIABLES)',
  'ELECTRON_RUN_AS_NODE|NODE_CHANNEL_(FD|SERIALIZATION_MODE)|npm_(?!config_).*|INIT_CWD|AI_AGENT',
  ...adapters.flatMap(({ childVariables }) => childVariables),
]);

/** These variables say who the user is. No shell's profile sets them. */
export const OF_THE_ACCOUNT = anyOf(
  [
    'HOME|USER|LOGNAME|SHELL|TURNWISE_HOME',
    'USER(NAME|PROFILE|DOMAIN.*)|HOME(DRIVE|PATH)|(LOCAL)?APPDATA|COMPUTERNAME|LOGONSERVER|SESSIONNAME|PUBLIC',
    'System(Root|Drive)|windir|ComSpec|PATHEXT|ALLUSERSPROFILE|ProgramData|(Common)?Program(Files.*|W6432)',
  ],
  'i',
);

/** The system sets these when the user logs in, before any shell starts. */
export const OF_THE_LOGIN = anyOf([
  'LANG|LANGUAGE|LC_.*|TZ|TMPDIR|TEMP|TMP|ZDOTDIR|XDG_.*|__CF_USER_TEXT_ENCODING|WSL_.*',
  'DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|SSH_AUTH_SOCK',
]);

export const only = (env: Environment, ...names: RegExp[]): Environment =>
  Object.fromEntries(Object.entries(env).filter(([name]) => names.some((pattern) => pattern.test(name))));

/** On macOS it is the terminal app that sets a locale. With none, a shell garbles whatever is not ASCII. */
export function withLocale(env: Environment, platform: string = process.platform): Environment {
  return platform === 'darwin' && !env.LANG && !env.LC_ALL && !env.LC_CTYPE ? { ...env, LANG: 'en_US.UTF-8' } : env;
}

/** The login shell's environment with a command's over it. */
export function mergeEnvironments(command: Environment, login: Environment): Environment {
  const ofLaunch = command[LAUNCH_VARIABLE]?.split(' ') ?? [];
  // npm exports its whole configuration to what it runs. Anywhere else, it was the user who set such a variable.
  const underNpm = command.npm_execpath ?? command.npm_config_local_prefix;
  const isOwn = (name: string) => !ofLaunch.includes(name) && !(underNpm && name.startsWith('npm_config_'));
  const own = Object.fromEntries(Object.entries(command).filter(([name]) => isOwn(name)));
  return { ...without({ ...login, ...own }, OF_THE_PARENT, OF_ONE_REPOSITORY), PATH: mergePaths(command, login) };
}

/**
 * A terminal's PATH has all of the login shell's, in the order that the user wants. For any other, the login shell's
 * order holds, after whatever was added on purpose for this run, such as a virtual environment.
 */
function mergePaths(command: Environment, login: Environment) {
  const [own = [], ofLogin = []] = [command, login].map((env) => env.PATH?.split(path.delimiter) ?? []);
  const isTerminals = ofLogin.every((folder) => own.includes(folder));
  const folders = new Set([...own.filter((folder) => isTerminals || !ofLogin.includes(folder)), ...ofLogin]);
  // `npm start` puts Turnwise's own tools first, where they would shadow the user's.
  for (let at = command.npm_config_local_prefix; at; at = at === path.dirname(at) ? '' : path.dirname(at)) {
    folders.delete(path.join(at, 'node_modules', '.bin'));
  }
  folders.delete('');
  return [...folders].join(path.delimiter);
}
