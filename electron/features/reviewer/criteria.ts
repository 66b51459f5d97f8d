import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { MAX_CRITERIA_LENGTH, type ReviewRequest } from '../../../shared/reviewer';
import type { FileChange } from '../../../shared/snapshots';
import { resolveInside } from '../../base/inside';
import { contains, expandHome } from '../../base/paths';
import { messageOf, Refusal } from '../../base/refusal';
import type { Session } from '../../sessions';

/** Criteria that are only the path of a file in the session's folder mean that file. */
export async function asMeant(cwd: string, request: ReviewRequest): Promise<ReviewRequest> {
  const text = request.criteria?.trim();
  if (!text || request.criteriaFile) return request;
  const file = path.resolve(cwd, text);
  const isFile = contains(cwd, file) && (await stat(file).catch(() => null))?.isFile();
  return isFile ? { ...request, criteria: undefined, criteriaFile: text } : request;
}

export async function readCriteria(cwd: string, { criteria = '', criteriaFile }: ReviewRequest): Promise<string> {
  const file = criteriaFile && path.resolve(cwd, expandHome(criteriaFile));
  // The user may name a file anywhere. But an agent can leave a link in its folder, whose target would go to a model.
  if (file && contains(cwd, file)) await resolveInside(cwd, path.relative(cwd, file));
  const fromFile = file ? await readCriteriaFile(file) : '';
  return [criteria.trim(), fromFile].filter(Boolean).join('\n\n');
}

/** An agent can meet a requirement by deleting it. So a file that the session has edited also counts as it was. */
export async function earlierCriteria(session: Session, { criteriaFile }: ReviewRequest, changes: FileChange[]) {
  const { cwd } = session.row;
  const file = criteriaFile && path.resolve(cwd, expandHome(criteriaFile));
  const before = changes.find((change) => path.resolve(cwd, change.path) === file)?.before;
  if (!before) return '';
  const text = (await (await session.store()).bytes(before.blob)).toString();
  return text.slice(0, MAX_CRITERIA_LENGTH).replaceAll('\r\n', '\n').trim();
}

async function readCriteriaFile(file: string) {
  const refusal = (problem: string) => new Refusal(`The criteria file ${file} ${problem}.`);
  const unreadable = (error: NodeJS.ErrnoException): never => {
    throw refusal(error.code === 'ENOENT' ? 'does not exist' : `cannot be read: ${messageOf(error)}`);
  };
  const tooLong = refusal(`is over the limit of ${MAX_CRITERIA_LENGTH.toLocaleString('en')} characters`);
  const stats = await stat(file).catch(unreadable);
  if (!stats.isFile()) throw refusal('is not a file');
  if (stats.size > 4 * MAX_CRITERIA_LENGTH) throw tooLong;
  const text = (await readFile(file, 'utf8').catch(unreadable)).replaceAll('\r\n', '\n').trim();
  if (text.includes('\0')) throw refusal('is not UTF-8 text');
  if (text.length > MAX_CRITERIA_LENGTH) throw tooLong;
  if (!text) throw refusal('is empty');
  return text;
}
