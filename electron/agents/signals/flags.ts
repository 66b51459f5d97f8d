import type { Pickers } from '../common/adapter';

/** Whether an agent's `--help` lists this very flag. */
export const offers = (help: string, flag: string): boolean => help.split(/[^\w-]+/).includes(flag);

/** Whether the user's own arguments hold one of these flags, as `--flag` or `--flag=value`. */
const passes = (args: string[], ...flags: string[]): boolean =>
  args.some((arg) => flags.some((flag) => arg === flag || arg.startsWith(`${flag}=`)));

/** `[flag, ...values]` if this version has the flag and the user has not passed it, else nothing. */
export function optionalFlag(request: { help: string; args: string[] }, flag: string, ...values: string[]): string[] {
  return offers(request.help, flag) && !passes(request.args, flag) ? [flag, ...values] : [];
}

export const picks = (args: string[], { alone, withValue }: Pickers): boolean => passes(args, ...alone, ...withValue);

export function withoutPick(args: string[], pickers: Pickers): string[] {
  const isValue = (arg: string, before = '') => pickers.withValue.includes(before) && !arg.startsWith('-');
  return args.filter((arg, index) => !picks([arg], pickers) && !isValue(arg, args[index - 1]));
}

/** The user's arguments. On a resume their pick is dropped: it was for the first launch, and would clash. */
export const userArgs = ({ args, conversation }: { args: string[]; conversation?: string }, pickers: Pickers) =>
  conversation ? withoutPick(args, pickers) : args;

/** The arguments for each of the values that `--help` lists for a flag, as Commander and clap print them. */
export function valuesOf(help: string, flag: string): Record<string, string[]> {
  const entry = help
    .split(/\n\s*(?=(?:-\w, )?--[\w-]+ ?(?:[<[\n]| {2}))/)
    .find((one) => new RegExp(`^(-\\w, )?${flag} <`).test(one));
  const values = /(?:choices|possible\s+values):([^)\]]*)/.exec(entry ?? '')?.[1]?.match(/[\w-]+/g) ?? [];
  return Object.fromEntries(values.map((value) => [value, [`${flag}=${value}`]]));
}

/** Both lists of arguments, but for the single flags of `earlier` that `later` has too. */
export function joinArgs(earlier: string[], later: string[], singleFlags: string[][]): string[] {
  const flags = singleFlags.filter((spellings) => passes(later, ...spellings)).flat();
  return [
    ...earlier.filter((arg, index) => !passes([arg], ...flags) && !flags.includes(earlier[index - 1] ?? '')),
    ...later,
  ];
}
