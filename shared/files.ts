import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import { pathText } from './limits';

export const MAX_EDIT_BYTES = 2 * 1024 * 1024;
export const TOO_LARGE = 'The text would be over the editor’s limit of 2 MB.';

/** `eol` is the commonest ending, which new lines get. */
const textStyle = z.object({ bom: z.boolean(), eol: z.enum(['\n', '\r\n']) });
export type TextStyle = z.infer<typeof textStyle>;

/** `version` stands for the file's bytes. `text` has no BOM, and `\n` for every line ending. */
export type DiskFile =
  | { kind: 'text'; version: string; text: string; style: TextStyle; mixed: boolean }
  | { kind: 'missing'; version: 'missing' }
  | { kind: 'refused'; version: 'refused'; reason: string };

const text = z.string().max(MAX_EDIT_BYTES, TOO_LARGE);

/** Unsaved text, and the version of the file that it started from. */
const draft = z.object({ text, base: z.string().max(100), style: textStyle });
export type Draft = z.infer<typeof draft>;

export interface FolderEntry {
  name: string;
  folder: boolean;
  ignored: boolean;
}

/** `turn` is the running turn that the save will count in, in words. */
export type SaveResult =
  | { status: 'saved'; file: DiskFile; turn: string | null }
  | { status: 'changed'; file: DiskFile };

const session = z.object({ sessionId: z.string() });
/** Paths start from the session's folder, which is ''. */
const file = session.extend({ path: pathText });

export const filesContract = {
  /** Folders come first. */
  list: oc.input(file).output(type<FolderEntry[]>()),
  /** Every file outside ignored folders. They are joined by NUL, since one string travels much faster than many. */
  paths: oc.input(session).output(type<string>()),
  /** Sends a stamp for each path, at once and whenever one has changed. */
  watch: oc.input(session.extend({ paths: z.array(pathText).max(2000) })).output(eventIterator(type<string[]>())),
  read: oc.input(file).output(type<DiskFile>()),
  /** Writes nothing unless the file is still at the draft's `base`. */
  save: oc.input(file.extend({ draft })).output(type<SaveResult>()),
  drafts: oc.input(session).output(type<{ path: string; draft: Draft }[]>()),
  keepDraft: oc.input(file.extend({ draft: draft.nullable() })),
  /** Starts the user's own editor, and returns its name. */
  openInEditor: oc.input(file.extend({ line: z.int().positive().default(1) })).output(type<string>()),
};
