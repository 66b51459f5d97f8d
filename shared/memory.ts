import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import { MAX_PROMPT_LENGTH, pathText, textUpTo } from './limits';

/** A remembered question, with the files that answer it. */
export interface Chart {
  /** The first 8 hex digits of the question's SHA-256. All versions of a question share it. */
  id: string;
  question: string;
  details: string;
  /** Each file's SHA-256, by its path from the checkout's root. */
  files: Record<string, string>;
  /** An ISO time. */
  at: string;
  /** An agent's name, `command line` or `import`. */
  by: string;
  sessionId: string | null;
}

export interface StoredChart extends Chart {
  /** Names this version: the id, a dash, and 8 more hex digits. */
  key: string;
}

export interface Hit {
  id: string;
  question: string;
  files: string[];
  details: string;
  /** Over 0, and 1 for the very question. */
  score: number;
}

export interface ListedChart extends Omit<StoredChart, 'files'> {
  files: string[];
  /** The roots of the checkouts in which it answers. */
  freshIn: string[];
  /** How often it was among the hits of a question. */
  recalls: number;
}

export interface DamagedChart {
  file: string;
  problem: string;
}

export interface NamedCheckout {
  root: string;
  /** `main checkout`, a session's name, or else the folder's. */
  name: string;
}

export type ShownChart = Omit<StoredChart, 'files'> & { files: string[] };

/** What can change about a chart. */
export interface ChartStatus {
  key: string;
  recalls: number;
  /** For each checkout in order, the places in `files` of those that differ there. */
  differing: number[][];
  /** The places of the checkouts that replaced it. It is fresh in the others, where no file differs. */
  replaced: number[];
}

/** What changed since the last message. A look at the memory is any number of `part`s, and then its `end`. */
export type MemoryUpdate =
  | { kind: 'part'; charts: ShownChart[]; statuses: ChartStatus[] }
  | { kind: 'end'; removed: string[]; checkouts: NamedCheckout[]; damaged: DamagedChart[] };

export interface ImportResult {
  imported: number;
  /** Of those imported. */
  stale: number;
  known: number;
  skipped: DamagedChart[];
}

/** The files of the model that recalls by meaning. Sizes are in bytes. */
export type ModelStatus =
  | { state: 'ready' }
  | { state: 'fetching'; done: number; total: number }
  | { state: 'missing'; total: number; problem: string | null };

/** What matches by meaning, if anything does. */
export type MeaningStatus =
  | ModelStatus
  | { state: 'endpoint' | 'off' }
  | { state: 'unusable'; problem: string; canFetch: boolean };

/** The questions of a memory that the model finds most like one that was asked. */
export interface Neighbours {
  /** Best first. `isTwin` marks those that say much the same as the first. */
  nearest: { question: string; similarity: number; isTwin: boolean }[];
  /** How many questions the model has yet to read. While there are any, `nearest` is empty. */
  unread: number;
}

/** Any folder of a checkout. */
const inFolder = z.object({ folder: pathText.min(1) });

/** What the page may know of the embeddings endpoint. Both are empty when there is none. */
const endpoint = z.object({ url: z.string().trim(), model: z.string().trim() });
export type Endpoint = z.infer<typeof endpoint>;

export const memoryContract = {
  endpoint: oc.output(type<Endpoint & { hasKey: boolean }>()),
  setEndpoint: oc.input(endpoint).output(type<void>()),
  meaning: oc.output(eventIterator(type<MeaningStatus>())),
  fetchModel: oc.output(type<void>()),
  /** Lends a command the engine's model, which may be loaded already. */
  neighbours: oc
    .input(inFolder.extend({ question: textUpTo(MAX_PROMPT_LENGTH, 'A question') }))
    .output(type<Neighbours>()),
  watch: oc.input(z.object({ projectId: z.string() })).output(eventIterator(type<MemoryUpdate>())),
  /** The keys of the charts, fresh or not, that a question matches by keywords. It counts no recall. */
  match: oc.input(inFolder.extend({ question: textUpTo(MAX_PROMPT_LENGTH, 'A search') })).output(type<string[]>()),
  /** Removes one version. */
  remove: oc.input(inFolder.extend({ key: z.string().regex(/^[0-9a-f]{8}-[0-9a-f]{8}$/) })).output(type<void>()),
  removeDamaged: oc.input(inFolder.extend({ name: pathText })).output(type<void>()),
  import: oc.input(inFolder).output(type<ImportResult>()),
  export: oc.input(inFolder).output(type<{ exported: number; folder: string }>()),
  /** Returns the charts that it removed. */
  prune: oc.input(inFolder).output(type<StoredChart[]>()),
};
