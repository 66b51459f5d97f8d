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
  return [parsed.command, parsed.options.windowsVerbatimArguments ? parsed.args.join(' ') : parsed.args];
}
