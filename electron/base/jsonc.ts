import {
  findNodeAtLocation,
  getNodeValue,
  parse,
  parseTree,
  printParseErrorCode,
  visit,
  type ParseError,
} from 'jsonc-parser';
import { readFileSync, statSync } from 'node:fs';
import type { z } from 'zod';
import { MAX_CONFIG_BYTES, MAX_NESTING, megabytes } from '../../shared/limits';
import { messageOf, Refusal } from './refusal';

const LIMIT = `the limit of ${megabytes(MAX_CONFIG_BYTES)}`;

/** The text of a file that a user edits. Empty if there is none. */
export function readConfigText(file: string): string {
  const stat = statSync(file, { throwIfNoEntry: false });
  if (!stat) return '';
  if (!stat.isFile()) throw new Refusal('it is not a file');
  if (stat.size > MAX_CONFIG_BYTES) throw new Refusal(`it is over ${LIMIT}`);
  return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
}

/** Call it before any parse of text from elsewhere, which would otherwise overflow the stack. */
export function refuseDeepNesting(text: string): void {
  let depth = 0;
  const enter = (_offset: number, _length: number, line: number) => {
    if (++depth > MAX_NESTING)
      throw new Refusal(`line ${line + 1}: JSON is nested over the limit of ${MAX_NESTING} levels`);
  };
  const leave = () => (depth -= 1);
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
}

/** As much as can be read of another program's file. `source` names it in a refusal. */
export function parseLeniently(text: string, source: string): unknown {
  try {
    refuseDeepNesting(text);
  } catch (error) {
    throw new Refusal(`Cannot read ${source}: ${messageOf(error)}.`);
  }
  return parse(text);
}

/** Reads JSON with comments and trailing commas. A refusal names the line and the cause. */
export function parseJsonc<Schema extends z.ZodType>(text: string, schema: Schema): z.output<Schema> {
  // An edit is parsed before it is written, and must not make a file that is too large to read.
  if (Buffer.byteLength(text) > MAX_CONFIG_BYTES) throw new Refusal(`The file would be over ${LIMIT}.`);
  refuseDeepNesting(text);
  const lineAt = (offset: number) => `line ${text.slice(0, offset).split('\n').length}`;
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, ' $&');
    throw new Refusal(`${lineAt(errors[0].offset)}: ${cause.toLowerCase()}`);
  }
  const result = schema.safeParse(root ? getNodeValue(root) : {});
  if (result.success) return result.data;

  const offsetOf = (path: (string | number)[]): number =>
    root && path.length > 0 ? (findNodeAtLocation(root, path)?.offset ?? offsetOf(path.slice(0, -1))) : 0;
  const causes = result.error.issues.slice(0, 5).map((issue) => {
    const path = issue.path.filter((key) => typeof key !== 'symbol');
    const offset = offsetOf(issue.code === 'unrecognized_keys' ? [...path, ...issue.keys.slice(0, 1)] : path);
    return [lineAt(offset), path.join('.'), issue.message.replace(/\.$/, '')].filter(Boolean).join(': ');
  });
  throw new Refusal(causes.join('; '));
}
