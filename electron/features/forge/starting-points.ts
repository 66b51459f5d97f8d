import type { StartingPoint, StartingPoints } from '../../../shared/forge';
import { MAX_PROMPT_LENGTH } from '../../../shared/limits';
import { shortened } from '../../../shared/words';
import { messageOf, Refusal } from '../../base/refusal';
import type { UserGit } from '../../git';
import { allNodes, found, fullName, Gh, PAGE_INFO, type Page } from './gh';
import { findProjectRepository } from './repositories';

const FETCH_MS = 120_000;
const MOST_ITEMS = 1000;
/** Leaves room for the opening, and for the request to run the checks. */
const MAX_ISSUE_LENGTH = MAX_PROMPT_LENGTH - 10_000;

/** A remote branch that a local one follows is listed only as that. */
export async function listBranches(git: UserGit, fetch: boolean, signal?: AbortSignal): Promise<StartingPoints> {
  const args = ['fetch', '--all', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];
  const problem = fetch
    ? await git.run(args, { signal, timeoutMs: FETCH_MS }).then(
        () => null,
        (error) => `The remote branches may be out of date. ${messageOf(error)}`,
      )
    : null;
  const format = '--format=%(refname)%00%(symref)%00%(upstream)%00%(subject)';
  const lines = await git.lines(['for-each-ref', '--sort=-committerdate', format, 'refs/heads', 'refs/remotes']);
  const refs = lines.map((line) => line.split('\0'));
  const followed = new Set(refs.map(([, , upstream]) => upstream));
  const items = refs.flatMap(([ref = '', target, , subject = '']): StartingPoint | [] => {
    if (target || followed.has(ref)) return [];
    return { kind: 'branch', name: ref.replace(/^refs\/\w+\//, ''), remote: ref.startsWith('refs/remotes/'), subject };
  });
  return { items, problem };
}

/** The project's forge, once `gh` is known to be logged in there. */
export async function reachForge(git: UserGit, signal?: AbortSignal) {
  const { remote, repository } = await findProjectRepository(git);
  const gh = await Gh.find(git, signal);
  await gh.requireLogin(repository);
  const ask = async <Fields>(name: string, fields: string, after?: string) => {
    const cursor = fields.includes('$after') ? ', $after: String' : '';
    const query = `query ${name}($owner: String!, $name: String!${cursor}) { repository(owner: $owner, name: $name) { ${fields} } }`;
    const answer = await gh.query<{ repository: Fields | null }>(repository, query, { after });
    return found(answer.repository, `repository ${fullName(repository)}`);
  };
  return { remote, repository, ask };
}

export async function listItems(git: UserGit, signal?: AbortSignal): Promise<StartingPoints> {
  type Item = { number: number; title: string; author: { login: string } | null };
  try {
    const { ask } = await reachForge(git, signal);
    const list = async (kind: 'pr' | 'issue', field: string) => {
      const fields = `list: ${field}(states: OPEN, first: 100, after: $after, orderBy: { field: UPDATED_AT, direction: DESC }) {
        ${PAGE_INFO} nodes { number title author { login } } }`;
      const page = async (after?: string) => (await ask<{ list: Page<Item> }>('Items', fields, after)).list;
      const nodes = await allNodes(await page(), page, MOST_ITEMS);
      return nodes.map(({ number, title, author }) => ({ kind, number, title, author: author?.login ?? 'ghost' }));
    };
    const lists = await Promise.all([list('pr', 'pullRequests'), list('issue', 'issues')]);
    const isCut = lists.some(({ length }) => length >= MOST_ITEMS);
    return {
      items: lists.flat(),
      problem: isCut ? 'Only the 1,000 most recently changed of each kind are listed.' : null,
    };
  } catch (error) {
    if (error instanceof Refusal) return { items: [], problem: error.message };
    throw error;
  }
}

export async function readIssue(git: UserGit, number: number, signal?: AbortSignal) {
  const { repository, ask } = await reachForge(git, signal);
  const fields = `issue(number: ${number}) { title body url }`;
  const { issue } = await ask<{ issue: Record<'title' | 'body' | 'url', string> | null }>('Issue', fields);
  const { title, body, url } = found(issue, `issue #${number} in ${fullName(repository)}`);
  // The forge does not show comments, so they hold a template's hints, or text that its author wants unseen.
  const text = body.replace(/<!--[^]*?-->/g, '').replace(/\r\n?/g, '\n');
  const parts = [title, `Resolve issue #${number} (${url}).`, shortened(text.trim(), MAX_ISSUE_LENGTH)];
  return { title, prompt: parts.filter(Boolean).join('\n\n') };
}
