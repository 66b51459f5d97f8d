/** Words at which one agent or another quits. */
const QUITS = /^(exit|quit|:w?q!?)$/i;

/** Whether one agent or another would run this, rather than send it to its model. */
export const isCommand = (text: string): boolean => /^[/!&$]/.test(text) || QUITS.test(text);

export const paste = (text: string): string => `\x1b[200~${text}\x1b[201~`;

/**
 * Changes text as little as will keep an agent from running it. A space in front disarms `!` and `/`, but for the
 * `stubborn` one, which gets a backslash. A space behind keeps Enter from picking a completion or adding a line.
 */
export function asPlainText(text: string, stubborn?: '!' | '/'): string {
  const trimmed = text.trim();
  if ((stubborn && trimmed.startsWith(stubborn)) || QUITS.test(trimmed)) return `\\${trimmed} `;
  return /^[!/]/.test(trimmed) ? ` ${trimmed} ` : `${text.trimEnd()} `;
}

/** A recorded prompt as it was before `asPlainText`. */
export function asWritten(prompt: string): string {
  const trimmed = prompt.trim();
  const rest = trimmed.slice(1);
  return trimmed[0] === '\\' && (/^[!/]/.test(rest) || QUITS.test(rest)) ? rest : trimmed;
}

/** The text inside the first `<name>` element, which is how agents mark up what they inject into a conversation. */
export function tagged(name: string, text: string): string | undefined {
  return new RegExp(`<${name}>(.*?)</${name}>`, 's').exec(text)?.[1]?.trim();
}
