/** A simple command, without the variables that it sets or the output that it redirects. */
interface Command {
  text: string;
  negated: boolean;
  /** The operators between it and the next command. A line break is a `;`. */
  operators: string[];
}

const REDIRECTION = /(?:\d|&)?>[>&]?\s*[^\s;&|()]+/;
const OPERATOR = /&&|\|[|&]?|[;&\n()]/;
const WORDS = /"(?:\\.|[^"\\])*"|'[^']*'|\\./;
const COMMENT = /(?<=^|\s)#[^\n]*/;
const TOKEN = new RegExp(`(${REDIRECTION.source}|${COMMENT.source})|(${OPERATOR.source})|${WORDS.source}|.`, 'gs');
const PREFIX = /^(\w+=\S*\s+|timeout\s+\d\S*\s+|(time|if|then|else|do|[!{])\s+)+/;
/** A here-document's lines are text. */
const HERE_DOCUMENT = /<<-?\s*["'\\]?(\w+)["']?([^\n]*)\n(?:[^]*?\n)?\t*\1$/gm;
const NESTED_SHELL = /(?<![\w-])(?:ba|z)?sh -l?c (["'])([^]*?)\1/g;

const plain = (line: string) => line.replace(HERE_DOCUMENT, '$2').replace(NESTED_SHELL, '($2)').replaceAll('\\\n', ' ');

function commandsOf(line: string): Command[] {
  const commands: Command[] = [];
  let words = '';
  for (const [token, skipped, operator] of `${plain(line)}\n`.matchAll(TOKEN)) {
    if (!operator) {
      if (!skipped) words += token;
      continue;
    }
    const whole = words.trim().replace(/\s+/g, ' ');
    const text = whole.replace(PREFIX, '');
    if (text) commands.push({ text, negated: whole.slice(0, -text.length).includes('! '), operators: [] });
    words = '';
    const operators = commands.at(-1)?.operators;
    // After an operator, a line break only continues the line.
    if (operator !== '\n' || text || operators?.at(-1) === ')')
      operators?.push(operator.replace('\n', ';').replace('|&', '|'));
  }
  const last = commands.at(-1);
  if (last) last.operators = last.operators.filter((operator) => operator !== ';');
  return commands;
}

/** With more arguments it still counts, as when an agent asks for less output. */
const matches = (given: Command | undefined, wanted: Command | undefined) =>
  !!given && !!wanted && `${given.text} `.startsWith(`${wanted.text} `);

export function runsCheck(line: string, check: string): boolean {
  const given = commandsOf(line);
  return commandsOf(check).every((wanted) => given.some((one) => matches(one, wanted)));
}

/** Whether the line can succeed only if its command at `index` does. */
function decidesExit(commands: Command[], index: number) {
  const before = commands.slice(0, index);
  if (before.at(-1)?.operators.includes('||')) return false;
  const pipefail = before.some(({ text }) => /^set .*-\w*o pipefail/.test(text));
  const { operators: own } = commands[index]!;
  const stopsOnFailure = before.some(({ text }) => /^set -\w*e/.test(text));
  if (
    own.join() === ';'
      ? stopsOnFailure
      : own.join() === '||' && /^exit ([1-9]|\$\?)/.test(commands[index + 1]?.text ?? '')
  )
    return true;
  const after = commands.slice(index).flatMap(({ operators }) => operators);
  // In `echo $(check)` the outer command has the last word.
  if (after.includes(')') && before.some(({ text, operators }) => /[$<]$/.test(text) && operators[0] === '('))
    return false;
  // A pipe binds more tightly than `&&`, so in `check && a | b` it is not the check's.
  const isOthersPipe = (at: number) => after[0] === '&&' && !after.slice(0, at).includes(')');
  return after.every((operator, at) =>
    operator === '|' ? pipefail || isOthersPipe(at) : ['&&', '(', ')'].includes(operator),
  );
}

/** Whether the exit code of a line that runs a check speaks for that check, which after `| tail` or `|| true` it does not. */
export function exitsAsCheck(line: string, check: string): boolean {
  const [given, parts] = [commandsOf(line), commandsOf(check)];
  return parts.every((part, n) => {
    const index = given.findLastIndex((one) => matches(one, part));
    const [found, next] = [given[index], given[index + 1]];
    if (found?.negated !== part.negated) return false;
    // The check may itself be a pipe or a list.
    const goesOnAsWritten = matches(next, parts[n + 1]) && found.operators.join() === part.operators.join();
    const endsAsWritten = n > 0 && index === given.length - 1 && found.operators.join() === part.operators.join();
    return goesOnAsWritten || endsAsWritten || decidesExit(given, index);
  });
}
