import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { isOpen } from '../../../shared/workspace';
import { api, useEngine } from '../../engine/connection';
import { showFile } from '../files';

/** As agents write them: `src/cart.ts`, `src/cart.ts:12:3` or `src/cart.ts#L12`. */
const PLACE = /^(?=.*[./\\])([^\0\n]{1,400}?)(?:(?::|#L)(\d+)(?:[:-]L?\d+)?)?$/;

/** A link if `target` names a file of the session, and otherwise just its content. */
export function FileLink({ sessionId, target, children }: { sessionId: string; target: string; children: ReactNode }) {
  const [, path = '', line] = PLACE.exec(target.replaceAll('%20', ' ')) ?? [];
  // A closed session has no Files tab.
  const hasFiles = useEngine(
    ({ workspace }) => !!workspace?.sessions.some((one) => one.id === sessionId && isOpen(one)),
  );
  const { data: file } = useQuery({
    queryKey: ['terminal', 'find-file', sessionId, path],
    queryFn: async () => (await api.terminal.findFiles({ sessionId, paths: [path] }))[0] ?? null,
    enabled: hasFiles && !!path,
  });
  if (!file || !hasFiles) return children;
  return (
    <button
      type="button"
      title={`Open ${file}`}
      className="text-left text-accent hover:underline"
      onClick={() => showFile(sessionId, file, Number(line) || undefined)}
    >
      {children}
    </button>
  );
}
