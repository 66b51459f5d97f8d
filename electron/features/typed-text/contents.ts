// What the engine knows of the page's shapes. A kind that is not named here is kept all the same.
import type { Unsent } from '../../../shared/closing';
import type { TypedText } from '../../../shared/typed-text';

/** The kinds whose session is named in the value. The page puts it in the key of every other. */
export const OWNED_BY_VALUE = ['comments', 'conflict-files'];

function at(value: unknown, ...path: string[]): string {
  const found = path.reduce((inner, key) => (inner as Record<string, unknown> | null)?.[key], value);
  return typeof found === 'string' ? found : '';
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(stringsIn) : [];
}

export function belongsTo(sessionId: string, { key, value }: TypedText): boolean {
  if (key.includes(sessionId)) return true;
  const parsed = parse(value);
  return at(parsed, 'editor', 'sessionId') === sessionId || at(parsed, 'scope').startsWith(`${sessionId} `);
}

/** Null if the user wrote no words there, as in an empty field, a number or a choice, or only a name. */
export function asUnsent({ kind, key, value }: TypedText): Unsent | null {
  if (kind === 'turn-labels' || key.startsWith('rename ')) return null;
  const parsed = parse(value);
  const words = (as: Unsent['kind'], text: string, path: string | null = null) =>
    /[^\s\d]/.test(text) ? { kind: as, path, text } : null;
  if (kind === 'conflict-files') return { kind: 'edit', path: at(parsed, 'path'), text: null };
  if (kind === 'comments') return words('comment', at(parsed, 'text'), at(parsed, 'editor', 'path'));
  if (kind === 'review-forms') return words('text', at(parsed, 'criteria'));
  return words('text', stringsIn(parsed).join('\n\n'));
}
