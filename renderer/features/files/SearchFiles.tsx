import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { MAX_MATCHES, type Match } from '../../../shared/files';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Modal } from '../../ui/Dialog';
import { closeDialog } from '../../ui/dialog-state';
import { FilePath } from '../../ui/files';
import { Picker } from '../../ui/Picker';
import { showFile } from './open';

const NONE: Match[] = [];
const asFound = (matches: Match[]) => matches;

export function SearchFiles({ session: { id: sessionId } }: { session: Session }) {
  const [text, setText] = useState('');
  const { data, error, isFetching, isPlaceholderData } = useQuery({
    queryKey: ['files', 'search', sessionId, text],
    queryFn: ({ signal }) => (text ? api.files.search({ sessionId, text }, { signal }) : NONE),
    placeholderData: keepPreviousData,
  });
  const matches = data ?? NONE;
  const status =
    error?.message ??
    (!text
      ? 'Ignored files are left out. Case counts if you type a capital.'
      : isFetching
        ? 'Searching…'
        : matches.length === MAX_MATCHES && `These are the first ${MAX_MATCHES} lines. Type more to find fewer.`);
  return (
    <Modal label="Search in files">
      <Picker
        label="Lines found"
        placeholder="Find text in the session’s files"
        items={matches}
        find={asFound}
        pending={
          status && (
            <p role="status" className="px-3.5 pb-3 text-sm text-muted">
              {status}
            </p>
          )
        }
        onQuery={setText}
        onPick={({ path, line }) => {
          // What is listed may be for fewer letters than were typed.
          if (isPlaceholderData) return;
          closeDialog();
          showFile(sessionId, path, line);
        }}
      >
        {({ path, line, text: found }) => (
          <>
            <span className="min-w-0 flex-1 truncate font-mono text-sm">{found}</span>
            <span className="flex max-w-2/5 min-w-0 items-baseline text-sm">
              <FilePath path={path} />
              <span className="text-muted">:{line}</span>
            </span>
          </>
        )}
      </Picker>
    </Modal>
  );
}
