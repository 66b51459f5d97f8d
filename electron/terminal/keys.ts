/** In the order of their bits in the kitty and xterm protocols. */
const MODIFIERS = ['shift', 'alt', 'ctrl', 'super'];

const SYNONYMS = new Map(
  Object.entries({
    return: 'enter',
    esc: 'escape',
    control: 'ctrl',
    meta: 'alt',
    opt: 'alt',
    option: 'alt',
    cmd: 'super',
    command: 'super',
    win: 'super',
  }),
);

const CODES = new Map(Object.entries({ tab: 9, enter: 13, escape: 27, space: 32, backspace: 127 }));
const KEYPAD_ENTER = 57414;

/** What follows the escape byte, for F1 to F12. */
const FUNCTION_KEYS = ['OP', 'OQ', 'OR', 'OS', ...[15, 17, 18, 19, 20, 21, 23, 24].map((n) => `[${n}~`)];

/** A key that is pressed or repeated, in the kitty protocol and in xterm's. */
const CODED = [/^\x1b\[(?<code>\d+)(;(?<held>\d+)(:[12])?)?u$/, /^\x1b\[27;(?<held>\d+);(?<code>\d+)~$/];

const nameOf = (modifiers: string[], key: string) =>
  [...MODIFIERS.filter((modifier) => modifiers.includes(modifier)), key].join('+');

const keyOf = (code: number) => [...CODES].find(([, each]) => each === code)?.[0] ?? String.fromCharCode(code);

/**
 * The one spelling of a binding from an agent's settings: `Meta+Return` is `alt+enter`. Spaces part the keys of a
 * chord.
 */
export function spellBinding(binding: string): string {
  const keys = binding.trim().toLowerCase().split(/\s+/);
  return keys
    .map((key) => key.split(/[+-](?=.)/).map((part) => SYNONYMS.get(part) ?? part))
    .map((parts) => nameOf(parts.slice(0, -1), parts.at(-1) ?? ''))
    .join(' ');
}

/** Spells the key for which a terminal sends `bytes`. Text, and any key that it does not know, stays as it is. */
export function spellKey(bytes: string): string {
  const coded = CODED.map((form) => form.exec(bytes)?.groups).find(Boolean);
  if (coded) {
    const [code, held] = [Number(coded.code), Number(coded.held ?? 1) - 1];
    const modifiers = MODIFIERS.filter((_, bit) => held & (1 << bit));
    return nameOf(modifiers, code === KEYPAD_ENTER ? 'enter' : keyOf(code));
  }
  if (bytes === '\x1bOM') return 'enter';
  const numbered = FUNCTION_KEYS.findIndex((rest) => bytes === `\x1b${rest}`);
  if (numbered >= 0) return `f${numbered + 1}`;
  if (!/^\x1b?[^]$/.test(bytes)) return bytes;
  const alt = bytes.length === 2 ? ['alt'] : [];
  const code = bytes.charCodeAt(bytes.length - 1);
  if (code >= 32 || [...CODES.values()].includes(code)) return nameOf(alt, keyOf(code));
  return nameOf([...alt, 'ctrl'], code === 0 ? 'space' : String.fromCharCode(code + 64).toLowerCase());
}

/** The bytes that press a binding, in the oldest form that can tell each key. Null if there are none. */
export function bytesOfBinding(binding: string): string | null {
  const keys = binding.split(' ').map((name) => {
    const key = name.split(/\+(?=.)/).at(-1) ?? '';
    const code = CODES.get(key) ?? (key.length === 1 ? key.charCodeAt(0) : 0);
    const held = MODIFIERS.reduce((sum, modifier, bit) => sum + (name.includes(`${modifier}+`) ? 1 << bit : 0), 1);
    const bytes = [code, code & 0x1f].map((byte) => String.fromCharCode(byte));
    const forms = [...bytes, ...[...bytes, ...FUNCTION_KEYS, `[${code};${held}u`].map((rest) => `\x1b${rest}`)];
    return forms.find((form) => spellKey(form) === name);
  });
  return keys.includes(undefined) ? null : keys.join('');
}
