import { win32 } from 'node:path';
import { Refusal } from '../base/refusal';

/**
 * What node-pty must be given. On Windows that is the finished line, since it would split an argument that starts and
 * ends with a quote. There `command` has its extension, and all but a program is run by `cmd.exe`.
 */
export function ptyCommand(
  command: string,
  args: string[],
  platform: string = process.platform,
  cmd = process.env.ComSpec ?? 'cmd.exe',
): [string, string[] | string] {
  if (platform !== 'win32') return [command, args];
  if (!/\.(exe|com)$/i.test(command)) {
    // Whatever the registry says, extensions are on for `forScript`, and `!` is plain text.
    return [cmd, `/d /e:on /v:off /s /c "${[command, ...args].map(forScript).join(' ')}"`];
  }
  // After `/s /c` comes a command in the user's own quoting, from which `cmd.exe` takes only the outer quotes.
  if (/^cmd\.exe$/i.test(win32.basename(command)) && args.slice(-3, -1).join(' ') === '/s /c') {
    return [command, `${args.slice(0, -1).join(' ')} "${args.at(-1)}"`];
  }
  return [command, args.length > 0 ? args.map(forProgram).join(' ') : args];
}

/** By the rules of the C runtime: backslashes count double only before a quote. */
const inQuotes = (arg: string, quote: string) => `"${arg.replace(/\\+(?="|$)/g, '$&$&').replaceAll('"', quote)}"`;

const forProgram = (arg: string) => (/^[^\s"]+$/.test(arg) ? arg : inQuotes(arg, '\\"'));

/**
 * `cmd.exe` reads a shim's arguments twice, and only quotes protect them both times. It knows no `\"`, and expands
 * `%NAME%` even in quotes, so each percent sign is followed by an empty slice of a variable that is always set.
 */
function forScript(arg: string): string {
  if (/[\r\n]/.test(arg)) {
    throw new Refusal(
      'Windows cannot pass a line break to a script such as a .cmd file. Take it out of the arguments.',
    );
  }
  return inQuotes(arg, '""').replaceAll('%', '%%cd:~,%');
}

/** Of the 8191 characters that `cmd.exe` takes, the rest is left for the shim's path and the other arguments. */
const CMD_ROOM = 4000;

/**
 * Windows passes a `.cmd` shim's arguments through `cmd.exe`, whose line is short and cannot hold a line break. A quote
 * has to be doubled there, which some programs take for the end of the argument.
 */
export function fitsArgv(prompt: string, platform: string = process.platform): boolean {
  if (platform !== 'win32') return Buffer.byteLength(prompt) < 100_000;
  return !/["\p{Cc}]/u.test(prompt) && forScript(prompt).length <= CMD_ROOM;
}
