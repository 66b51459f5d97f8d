import crossSpawn from 'cross-spawn';

interface Parsed {
  command: string;
  args: string[];
  options: { windowsVerbatimArguments?: boolean };
}

// node-pty does the spawning, so only cross-spawn's translation is used. Its types leave that out.
const { _parse: parse } = crossSpawn as unknown as {
  _parse: (command: string, args: string[], options: object) => Parsed;
};

/** What node-pty must be given. A Windows `.cmd` shim runs through `cmd.exe`, whose line must not be quoted again. */
export function ptyCommand(command: string, args: string[], options: object): [string, string[] | string] {
  const parsed = parse(command, args, options);
  if (parsed.options.windowsVerbatimArguments) return [parsed.command, parsed.args.join(' ')];
  return [parsed.command, ptyArguments(parsed.args)];
}

/** On Windows node-pty would split an argument that starts and ends with a quote, so it gets the finished line. */
export function ptyArguments(args: string[], platform: string = process.platform): string[] | string {
  return platform === 'win32' && args.length > 0 ? args.map(quoted).join(' ') : args;
}

/** By the rules of the C runtime: backslashes count double only before a quote. */
function quoted(arg: string): string {
  if (/^[^\s"]+$/.test(arg)) return arg;
  return `"${arg.replace(/\\+(?="|$)/g, '$&$&').replaceAll('"', '\\"')}"`;
}

/** Of the 8191 characters that `cmd.exe` takes, the rest is left for the shim's path and the other arguments. */
const CMD_ROOM = 4000;

/** Windows passes a `.cmd` shim's arguments through `cmd.exe`, whose line is short and cannot hold a line break. */
export function fitsArgv(prompt: string, platform: string = process.platform): boolean {
  if (platform !== 'win32') return Buffer.byteLength(prompt) < 100_000;
  // Escaping turns a percent sign into eight characters, and may double a quote or a backslash.
  const escaped = prompt.replaceAll('%', '%'.repeat(8)).replace(/["\\]/g, '$&$&');
  return escaped.length <= CMD_ROOM && !/\p{Cc}/u.test(prompt);
}
