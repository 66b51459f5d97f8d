import { create } from 'zustand';

type ByKey<Value> = Record<string, Value | undefined>;
type Listener = (kind: string, key: string, value: unknown) => void;

const NONE = {};
const useAll = create<ByKey<ByKey<unknown>>>(() => ({}));
const listeners = new Set<Listener>();

/** Follows what the user types. `engine/typed-text.ts` keeps it. */
export const onTyped = (listener: Listener) => void listeners.add(listener);

/** Puts a value in its field, and tells no listener. */
export function showTyped(kind: string, key: string, value: unknown) {
  const { [key]: _, ...others } = useAll.getState()[kind] ?? {};
  useAll.setState({ [kind]: value === undefined ? others : { ...others, [key]: value } });
}

/** A store for what the user types, by key. It outlasts the window. Set a key to `undefined` once its text is sent. */
export function typedStore<Value>(kind: string) {
  const ofKind = (all: ByKey<ByKey<unknown>>) => (all[kind] ?? NONE) as ByKey<Value>;
  const useStore = <Selected>(select: (values: ByKey<Value>) => Selected) => useAll((all) => select(ofKind(all)));
  return Object.assign(useStore, {
    getState: () => ofKind(useAll.getState()),
    /** Calls `listener` whenever the key's value changes, until the function that it returns is called. */
    follow: (key: string, listener: () => unknown) =>
      useAll.subscribe((now, before) => ofKind(now)[key] !== ofKind(before)[key] && listener()),
    setState(changes: ByKey<Value>) {
      for (const [key, value] of Object.entries(changes)) {
        showTyped(kind, key, value);
        for (const listener of listeners) listener(kind, key, value);
      }
    },
  });
}

const useTexts = typedStore<string>('typed');

export const typedText = (key: string) => useTexts.getState()[key] ?? '';
export const setTypedText = (key: string, text?: string) => useTexts.setState({ [key]: text });

/** State for a field's text. Set it to nothing once it is sent. */
export function useTypedText(key: string, initial = ''): [string, (text?: string) => void] {
  return [useTexts((texts) => texts[key]) ?? initial, (text) => setTypedText(key, text)];
}
