/** Whether an agent's `--help` lists this very flag. */
export const offers = (help: string, flag: string): boolean => help.split(/[^\w-]+/).includes(flag);

/** Whether the user's own arguments hold one of these flags, as `--flag` or `--flag=value`. */
export const passes = (args: string[], ...flags: string[]): boolean =>
  args.some((arg) => flags.some((flag) => arg === flag || arg.startsWith(`${flag}=`)));

/** `[flag, ...values]` if this version has the flag and the user has not passed it, else nothing. */
export function optionalFlag(request: { help: string; args: string[] }, flag: string, ...values: string[]): string[] {
  return offers(request.help, flag) && !passes(request.args, flag) ? [flag, ...values] : [];
}
