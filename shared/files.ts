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

/** A `page` is one load of a tab or window. It is `open` while it is connected. */
export interface DraftLocation {
  sessionId: string;
  path: string;
  page: string;
  open: boolean;
}

/** A save that the user made during `turn`, which is in words, and that has been written over. */
export interface OverwrittenSave {
  id: string;
  path: string;
  turn: string;
}

export interface FolderEntry {
  name: string;
  folder: boolean;
  ignored: boolean;
}

/** `turn` is the running turn that the save will count in, in words. */
export type SaveResult =
  | { status: 'saved'; file: DiskFile; turn: string | null }
  | { status: 'changed'; file: DiskFile };

export const MAX_MATCHES = 500;

/** `text` is the line, or of a long one the part around the match. */
export interface Match {
  path: string;
  line: number;
  text: string;
}

const session = z.object({ sessionId: z.string() });
/** Paths start from the session's folder, which is ''. */
const file = session.extend({ path: pathText });
const page = z.string().max(100);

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
  /** The first lines that hold `text`, outside ignored files. Case counts only if it has a capital. */
  search: oc
    .input(
      session.extend({
        text: z
          .string()
          .min(1)
          .max(500)
          .regex(/^[^\0\n]*$/),
      }),
    )
    .output(type<Match[]>()),
  /** Makes an empty file, or a folder if the path ends in a slash. None of these replaces anything. */
  create: oc.input(file),
  rename: oc.input(file.extend({ to: pathText })),
  /** Keeps what it takes away until the session expires, and returns the id with which `undelete` puts it back. */
  delete: oc.input(file).output(type<string>()),
  undelete: oc.input(file.extend({ id: z.string().regex(/^\w+$/) })),
  readSave: oc.input(session.extend({ id: z.string() })).output(type<string>()),
  forgetSave: oc.input(session.extend({ id: z.string() })),
  /** Of all pages. */
  drafts: oc.input(session).output(type<{ path: string; draft: Draft }[]>()),
  keepDraft: oc.input(file.extend({ page: page.default(''), draft: draft.nullable() })),
  readDraft: oc.input(file.extend({ page })).output(type<string>()),
  /** Returns the page's drafts, with those that it takes over from pages that are gone. `previous` is its last load. */
  takeDrafts: oc
    .input(session.extend({ page, previous: page.nullable() }))
    .output(type<{ path: string; draft: Draft }[]>()),
  /** The page is open for as long as the call lasts. It sends the drafts of the others, at once and when they change. */
  watchDrafts: oc.input(z.object({ page })).output(eventIterator(type<DraftLocation[]>())),
  /** Starts the user's own editor, and returns its name. */
  openInEditor: oc.input(file.extend({ line: z.int().positive().default(1) })).output(type<string>()),
};
