import { useQuery } from '@tanstack/react-query';
import fuzzysort from 'fuzzysort';
import { useEffect } from 'react';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Modal } from '../../ui/Dialog';
import { closeDialog } from '../../ui/dialog-state';
import { FilePath } from '../../ui/files';
import { Picker } from '../../ui/Picker';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { showFile } from './open';

const LINE = /:(\d*)(:\d*)?\s*$/;
const NONE: string[] = [];

/** The last list is searched while a fresh one is on its way. */
const KEEP_PATHS_MS = 30 * 60_000;

const pathsOf = async (sessionId: string) => (await api.files.paths({ sessionId })).split('\0').filter(Boolean);

function findPaths(paths: string[], query: string): string[] {
  const words = query.replace(LINE, '').trim();
  return words ? fuzzysort.go(words, paths, { limit: 100, threshold: 0 }).map(({ target }) => target) : paths;
}

export function QuickOpen({ session }: { session: Session }) {
  const paths = useQuery({
    queryKey: ['files', 'paths', session.id],
    queryFn: () => pathsOf(session.id),
    gcTime: KEEP_PATHS_MS,
  });
  const known = paths.isError ? undefined : paths.data;
  useEffect(() => () => fuzzysort.cleanup(), []);
  return (
    <Modal label="Go to file">
      <Picker
        label="Files found"
        placeholder="Find a file by a part of its path; add :12 for a line"
        items={known ?? NONE}
        find={findPaths}
        pending={
          !known && (
            <div className="px-3.5 pb-3.5">
              <WhenLoaded result={paths} loading="Listing the files…">
                {() => null}
              </WhenLoaded>
            </div>
          )
        }
        onPick={(path, query) => {
          closeDialog();
          showFile(session.id, path, Number(LINE.exec(query)?.[1]) || undefined);
        }}
      >
        {(path) => <FilePath path={path} />}
      </Picker>
    </Modal>
  );
}
