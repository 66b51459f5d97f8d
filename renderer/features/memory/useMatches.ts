import { useEffect, useState } from 'react';
import type { ShownChart } from '../../../shared/memory';
import { api } from '../../engine/connection';

const NONE: string[] = [];

/** The keys of the charts that `ask` would match. The last answer stands until the next comes, so that rows don't blink. */
export function useMatches(folder: string, question: string, charts: ShownChart[]): string[] {
  const [keys, setKeys] = useState(NONE);
  useEffect(() => {
    let wanted = true;
    // What is refused as a question is still a filter, word for word.
    const asked = question.trim() ? api.memory.match({ folder, question }).catch(() => NONE) : Promise.resolve(NONE);
    void asked.then((found) => wanted && setKeys(found));
    return () => void (wanted = false);
  }, [folder, question, charts]);
  return keys;
}
