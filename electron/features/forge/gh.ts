import { text as readText } from 'node:stream/consumers';
import which from 'which';
import { parseJson } from '../../agents';
import { Refusal } from '../../base/refusal';
import type { UserGit } from '../../git';
import { because, collect, startProgram, type RunOptions } from '../../process';

const TIMEOUT_MS = 60_000;
const NO_LOGIN = 4;
const QUIET = { GH_NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1', CLICOLOR_FORCE: '', GH_FORCE_TTY: '', GH_DEBUG: '' };

export interface Repository {
  host: string;
  owner: string;
  name: string;
}

export const fullName = ({ host, owner, name }: Repository) => `${host}/${owner}/${name}`;

/** The forge has said when to come back. */
export class RateLimit extends Refusal {
  constructor(
    host: string,
    readonly until: number,
  ) {
    super(`${host} has limited the rate of your requests until ${new Date(until).toLocaleTimeString()}.`);
  }
}

interface GraphqlReply<Data> {
  data?: Data | null;
  errors?: { type?: string; message: string }[];
  message?: string;
}

/** The GitHub CLI, with the environment and in the folder of the user's git. */
export class Gh {
  private constructor(
    private readonly program: string,
    private readonly git: UserGit,
    private readonly signal?: AbortSignal,
  ) {}

  static async find(git: UserGit, signal?: AbortSignal): Promise<Gh> {
    const program = await which('gh', { path: git.env.PATH, nothrow: true });
    if (!program) throw new Refusal('The GitHub CLI (gh) is not installed. Pull requests and issues need it.');
    return new Gh(program, git, signal);
  }

  async run(args: string[], options?: RunOptions): Promise<{ code: number; text: string }> {
    const { code, output } = await collect(this.#start(args), options);
    return { code, text: output.toString() };
  }

  #start(args: string[]) {
    const { cwd, env } = this.git;
    const limits = { timeoutMs: TIMEOUT_MS, signal: this.signal };
    return startProgram(this.program, args, { cwd, env: { ...env, ...QUIET }, name: 'gh', ...limits });
  }

  /** Asks no server, so a host that is no GitHub gets no request. */
  async requireLogin({ host }: Repository): Promise<void> {
    const { code } = await this.run(['auth', 'token', '--hostname', host], { expect: [0, 1, NO_LOGIN] });
    if (code === 0) return;
    throw new Refusal(
      `gh is not logged in to ${host}. If that is a GitHub server, run \`gh auth login --hostname ${host}\`. On another forge, Turnwise can only push and pull branches.`,
    );
  }

  /** What does not exist is null in the answer. `$owner` and `$name` are those of the repository. */
  async query<Data>(repository: Repository, query: string, variables: object = {}): Promise<Data> {
    const { host, owner, name } = repository;
    const input = JSON.stringify({ query, variables: { owner, name, ...variables } });
    const args = ['api', 'graphql', '--hostname', host, '--include', '--input', '-'];
    const { child, ended } = this.#start(args);
    child.stdin.end(input);
    // A refusal comes as an exit code, with the headers that say why in the output.
    const [text, { failure }] = await Promise.all([readText(child.stdout), ended]);
    const header = (field: string) => Number(new RegExp(`^${field}: (\\d+)`, 'im').exec(text)?.[1] ?? NaN);
    const status = Number(/^HTTP\S+ (\d+)/.exec(text)?.[1]);
    if (!status) because(`gh could not ask ${host}.`)(failure());
    if (status === 401)
      throw new Refusal(`Your login to ${host} has expired. Run \`gh auth login --hostname ${host}\`.`);
    const { data, errors = [], message } = (parseJson(text.slice(text.search(/\n\r?\n/))) ?? {}) as GraphqlReply<Data>;
    const faults = errors.filter(({ type }) => type !== 'NOT_FOUND');
    if (data && faults.length === 0) return data;
    if (header('retry-after') > 0) throw new RateLimit(host, Date.now() + header('retry-after') * 1000);
    if (header('x-ratelimit-remaining') === 0) throw new RateLimit(host, header('x-ratelimit-reset') * 1000);
    throw new Refusal(`${host} answered: ${faults[0]?.message ?? message ?? `HTTP ${status}`}`);
  }
}

export interface Page<Node> {
  nodes: (Node | null)[] | null;
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';

/** The nodes of `first` and of the pages that follow it, until there are `most`. */
export async function allNodes<Node>(first: Page<Node>, next: (after: string) => Promise<Page<Node>>, most: number) {
  const nodes: Node[] = [];
  for (let page = first; ; page = await next(page.pageInfo.endCursor!)) {
    nodes.push(...(page.nodes ?? []).filter((node) => node !== null));
    if (!page.pageInfo.hasNextPage || nodes.length >= most) return nodes;
  }
}

/** For the part of an answer that is null where the forge has no such thing, or hides it. */
export function found<Value>(value: Value | null | undefined, what: string): Value {
  if (value) return value;
  throw new Refusal(`The forge has no ${what}, or your login may not see it.`);
}
