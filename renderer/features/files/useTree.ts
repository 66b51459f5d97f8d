import { useMemo, useRef, useState } from 'react';
import { create } from 'zustand';
import type { FolderEntry } from '../../../shared/files';
import { api } from '../../engine/connection';
import { messageOf } from '../../lib/errors';
import { showError } from '../../ui/toasts';
import { useStamps } from './useStamps';

export interface Row extends FolderEntry {
  path: string;
  depth: number;
  open: boolean;
}

/** How many of the open folders are followed, which is as many as one watch takes. */
const MAX_FOLLOWED = 1000;
const NONE: ReadonlySet<string> = new Set();

const useOpenFolders = create<Record<string, ReadonlySet<string>>>(() => ({}));

export function setOpen(sessionId: string, folders: string[], open: boolean) {
  const now = new Set(useOpenFolders.getState()[sessionId]);
  for (const folder of folders) now[open ? 'add' : 'delete'](folder);
  useOpenFolders.setState({ [sessionId]: now });
}

/** Outermost first, without the session's folder. */
export const foldersAbove = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

const childOf = (folder: string, name: string) => (folder ? `${folder}/${name}` : name);
const rulesOf = (folder: string) => childOf(folder, '.gitignore');

/** The rows of the tree, or null until there are any. Only open folders are read, and again when they change. */
export function useTree(sessionId: string): Row[] | null {
  const open = useOpenFolders((all) => all[sessionId] ?? NONE);
  const [listings, setListings] = useState<ReadonlyMap<string, FolderEntry[]>>(new Map());
  const listedAt = useRef(new Map<string, string>());
  const inView = [...open].filter((folder) => foldersAbove(folder).every((above) => open.has(above)));
  const shown = ['', ...inView.slice(1 - MAX_FOLLOWED)];

  useStamps(sessionId, [...shown, ...shown.map(rulesOf)], async (stamps) => {
    const list = async (path: string) => {
      const stamp = [path, ...['', ...foldersAbove(path), path].map(rulesOf)].map((each) => stamps.get(each)).join();
      if (listedAt.current.get(path) === stamp) return;
      listedAt.current.set(path, stamp);
      try {
        const entries = await api.files.list({ sessionId, path });
        if (listedAt.current.get(path) === stamp) setListings((known) => new Map(known).set(path, entries));
      } catch (error) {
        listedAt.current.delete(path);
        setListings((known) => (known.has(path) ? known : new Map(known).set(path, [])));
        setOpen(sessionId, [path], false);
        showError(messageOf(error));
      }
    };
    await Promise.all(shown.map(list));
  });

  return useMemo(() => {
    const rows: Row[] = [];
    const add = (folder: string, depth: number) => {
      for (const entry of listings.get(folder) ?? []) {
        const path = childOf(folder, entry.name);
        const row = { ...entry, path, depth, open: entry.folder && open.has(path) };
        rows.push(row);
        if (row.open) add(path, depth + 1);
      }
    };
    add('', 0);
    return listings.has('') ? rows : null;
  }, [listings, open]);
}
