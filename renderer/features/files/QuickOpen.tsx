import fuzzysort from 'fuzzysort';
import { useCallback, useEffect } from 'react';
import type { Session } from '../../../shared/workspace';
import { useAnswer } from '../../engine/calls';
import { api } from '../../engine/connection';
import { Modal } from '../../ui/Dialog';
import { closeDialog } from '../../ui/dialog-state';
import { FilePath } from '../../ui/files';
import { Picker } from '../../ui/Picker';
import { WhenLoaded } from '../../ui/WhenLoaded';
import { showFile } from './open';

const LINE = /:(\d*)(:\d*)?\s*$/;
const NONE: string[] = [];

/** The last list, which is searched while a fresh one is on its way. */
const last = new Map<string, string[]>();

async function pathsOf(sessionId: string) {
  const paths = (await api.files.paths({ sessionId })).split('\0').filter(Boolean);
  last.clear();
  last.set(sessionId, paths);
  return paths;
}

function findPaths(paths: string[], query: string): string[] {
  const words = query.replace(LINE, '').trim();
  return words ? fuzzysort.go(words, paths, { limit: 100, threshold: 0 }).map(({ target }) => target) : paths;
}

export function QuickOpen({ session }: { session: Session }) {
  const paths = useAnswer(useCallback(() => pathsOf(session.id), [session.id]));
  const known = paths.state === 'failed' ? undefined : paths.state === 'ready' ? paths.value : last.get(session.id);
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
              <WhenLoaded answer={paths} loading="Listing the files…">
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
