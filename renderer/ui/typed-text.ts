import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';

const useTexts = create(
  persist<Record<string, string | undefined>>(() => ({}), {
    name: 'turnwise.typed',
    storage: createJSONStorage(() => sessionStorage),
  }),
);

/** State for a dialog's text that takes thought, and so outlasts Esc and a reload. Set it to nothing once it is sent. */
export function useTypedText(key: string, initial = ''): [string, (text?: string) => void] {
  return [useTexts((texts) => texts[key]) ?? initial, (text) => useTexts.setState({ [key]: text })];
}
