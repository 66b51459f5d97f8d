/** The fence is longer than any run of backticks inside it. */
export function fenced(code: string) {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${code.replace(/\r?\n$/, '')}\n${fence}`;
}
