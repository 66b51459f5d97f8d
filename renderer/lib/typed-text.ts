import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';

/** A store for what the user types, by key. It outlasts Esc, another view and a reload. */
export const typedStore = <Value>(name: string) =>
  create(
    persist<Record<string, Value | undefined>>(() => ({}), {
      name: `turnwise.${name}`,
      storage: createJSONStorage(() => sessionStorage),
    }),
  );

const useTexts = typedStore<string>('typed');

export const typedText = (key: string) => useTexts.getState()[key] ?? '';
export const setTypedText = (key: string, text?: string) => void useTexts.setState({ [key]: text });

/** State for a field's text. Set it to nothing once it is sent. */
export function useTypedText(key: string, initial = ''): [string, (text?: string) => void] {
  return [useTexts((texts) => texts[key]) ?? initial, (text) => setTypedText(key, text)];
}
