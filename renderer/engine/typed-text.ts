import { ORPCError } from '@orpc/client';
import { useState } from 'react';
import type { TypedText } from '../../shared/typed-text';
import { onTyped, showTyped } from '../lib/typed-text';
import { showError } from '../ui/toasts';
import { api } from './connection';
import { sendLatest } from './outbox';
import { page, previous } from './page';
import { useStream } from './useStream';

const fieldOf = ({ kind, key }: Pick<TypedText, 'kind' | 'key'>) => `${kind} ${key}`;
const idOf = (text: TypedText) => `${text.page} ${fieldOf(text)}`;

/** The fields that hold this page's own text. */
const own = new Set<string>();
/** By field, the text of a closed page that shows in it. It stays that page's until the user changes or sends it. */
let borrowed = new Map<string, TypedText>();
/** The texts of closed pages, the oldest first. */
let left: TypedText[] = [];
/** The texts that this page has taken over, which the engine may list a while longer. */
const taken = new Set<string>();

onTyped((kind, key, value) => {
  const field = fieldOf({ kind, key });
  if (value === undefined) own.delete(field);
  else own.add(field);
  const shown = borrowed.get(field);
  borrowed.delete(field);
  if (shown) taken.add(idOf(shown));
  // The field is free for another page's text, once its caller is done with it.
  if (value === undefined) queueMicrotask(showLeft);

  const json = () => (value === undefined || value === '' ? null : JSON.stringify(value));
  sendLatest(`typed ${field}`, () => api.typedText.keep({ page, kind, key, value: json() }).catch(reportRefusal));
  if (shown) sendLatest(`taken ${idOf(shown)}`, () => api.typedText.release({ page: shown.page, kind, key }));
});

/** Any other failure is a lost connection, after which the text is sent again. */
function reportRefusal(error: unknown) {
  if (!(error instanceof ORPCError)) throw error;
  showError(`What you have typed will not outlast this window. ${error.message}`);
}

const show = ({ kind, key, value }: TypedText) => showTyped(kind, key, JSON.parse(value));

function showLeft() {
  const before = borrowed;
  const free = left.filter((text) => !own.has(fieldOf(text)) && !taken.has(idOf(text)));
  borrowed = new Map(free.map((text) => [fieldOf(text), text]));
  for (const [field, { kind, key }] of before) if (!borrowed.has(field)) showTyped(kind, key, undefined);
  for (const [field, text] of borrowed) if (before.get(field)?.value !== text.value) show(text);
}

/** Fills the fields with what the engine has kept, and returns whether it has. Nothing may be typed before then. */
export function useKeptTexts(): boolean {
  const [loaded, setLoaded] = useState(false);
  useStream(
    'typed',
    (options) => api.typedText.watch({ page, previous }, options),
    (texts) => {
      // After a reconnection, the page knows its own texts better.
      for (const text of loaded ? [] : texts.own) {
        own.add(fieldOf(text));
        show(text);
      }
      left = texts.left;
      showLeft();
      setLoaded(true);
    },
    (error) => setLoaded((was) => was || error instanceof ORPCError),
  );
  return loaded;
}
