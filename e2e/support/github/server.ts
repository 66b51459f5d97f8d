import { schema as published } from '@octokit/graphql-schema';
import type { paths } from '@octokit/openapi-types';
import { buildClientSchema, graphql, type IntrospectionQuery } from 'graphql';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { writeFiles } from '../repository';
import type { Turnwise } from '../turnwise';
import { findGh } from './gh';
import { NotFound, Repository } from './model';

/** Every query is validated against GitHub's own schema, and every answer is built by it. */
const SCHEMA = buildClientSchema(published.json as unknown as IntrospectionQuery, { assumeValid: true });

const JOB_LOG = '/repos/{owner}/{repo}/actions/jobs/{job_id}/logs' satisfies keyof paths;
const TO_THE_LOG = 302 satisfies keyof paths[typeof JOB_LOG]['get']['responses'];
const TOKEN = 'dummy';

type Input<Fields extends string> = { input: Record<Fields, string> };

/** A stand-in for github.com, which the real `gh` reaches over a local socket. Git reaches its bare repositories on disk. */
export class GitHub {
  /** The name of each GraphQL query so far. */
  readonly queries: string[] = [];
  /** Queries that do not fit the schema, and requests for what the stand-in lacks. */
  readonly faults: string[] = [];
  loginExpired = false;
  /** When the rate limit ends, in seconds. */
  limitedUntil: number | null = null;
  readonly #repositories: Repository[] = [];
  readonly #server = createServer((request, response) => void this.#answer(request, response));

  private constructor(private readonly root: string) {}

  /** Puts `gh` on the world's PATH, logged in to the stand-in. */
  static async start({ root, home, bin }: Turnwise): Promise<GitHub> {
    const github = new GitHub(path.join(root, 'github'));
    const socket = path.join(root, 'github.sock');
    mkdirSync(github.root);
    symlinkSync(findGh(), path.join(bin, 'gh'));
    writeFiles(home, {
      '.config/gh/config.yml': `version: 1\nhttp_unix_socket: ${socket}\ntelemetry: disabled\n`,
      '.config/gh/hosts.yml': `github.com:\n  user: dev\n  oauth_token: ${TOKEN}\n  users:\n    dev:\n      oauth_token: ${TOKEN}\n`,
    });
    appendFileSync(path.join(home, '.gitconfig'), `[url "${github.root}/"]\ninsteadOf = https://github.com/\n`);
    await once(github.#server.listen(socket).unref(), 'listening');
    return github;
  }

  /** `source` is a repository on disk, which it starts as a copy of. */
  add(owner: string, name: string, source: string): Repository {
    const repository = new Repository(this.root, owner, name, source);
    this.#repositories.push(repository);
    return repository;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  get #requests() {
    return this.#repositories.flatMap(({ requests }) => requests);
  }

  readonly #fields = {
    repository: ({ owner, name }: { owner: string; name: string }) => {
      const found = this.#repositories.find((one) => one.owner.login === owner && one.name === name);
      if (!found) throw new NotFound(`Could not resolve to a Repository with the name '${owner}/${name}'.`);
      return found;
    },
    node: ({ id }: { id: string }) => this.#requests.flatMap(({ checks }) => checks).find((one) => one.id === id),
    createPullRequest: ({ input }: Input<'repositoryId' | 'baseRefName' | 'headRefName' | 'title' | 'body'>) => {
      const base = this.#repositories.find(({ id }) => id === input.repositoryId)!;
      const [branch = '', owner = base.owner.login] = input.headRefName.split(':').toReversed();
      const head = this.#fields.repository({ owner, name: base.name });
      return { pullRequest: base.addRequest(input.title, head, branch, { body: input.body, base: input.baseRefName }) };
    },
    mergePullRequest: ({ input }: Input<'pullRequestId' | 'mergeMethod' | 'expectedHeadOid'>) => {
      const request = this.#requests.find(({ id }) => id === input.pullRequestId)!;
      if (input.expectedHeadOid !== request.headRefOid)
        throw new Error('Head branch was modified. Review and try the merge again.');
      request.merge(input.mergeMethod as 'SQUASH' | 'MERGE');
      return {};
    },
  };

  async #answer(request: IncomingMessage, response: ServerResponse) {
    const send = (status: number, body: object, headers = {}) =>
      void response
        .writeHead(status, { 'Content-Type': 'application/json; charset=utf-8', ...headers })
        .end(JSON.stringify(body));
    const [url, body] = [request.url ?? '', await text(request)];
    const job = this.#requests.flatMap(({ checks }) => checks).find(({ databaseId }) => url.includes(`/${databaseId}`));
    if (job && url.startsWith('/blobs/'))
      return void response.writeHead(200, { 'Content-Type': 'text/plain' }).end(job.log);
    if (this.loginExpired || request.headers.authorization !== `token ${TOKEN}`)
      return send(401, { message: 'Bad credentials' });
    if (job && new RegExp(`^${JOB_LOG.replace(/\{\w+\}/g, '[^/]+')}$`).test(url))
      return send(TO_THE_LOG, {}, { Location: `https://logs.example.com/blobs/${job.databaseId}` });
    if (url !== '/graphql') {
      this.faults.push(`${request.method} ${url}`);
      return send(404, { message: 'Not Found' });
    }

    const { query, variables } = JSON.parse(body) as { query: string; variables?: Record<string, unknown> };
    this.queries.push(/(?:query|mutation) (\w+)/.exec(query)?.[1] ?? '');
    if (this.limitedUntil) {
      const headers = { 'X-RateLimit-Remaining': 0, 'X-RateLimit-Reset': this.limitedUntil };
      return send(200, { errors: [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded' }] }, headers);
    }
    const { data, errors } = await graphql({
      schema: SCHEMA,
      source: query,
      rootValue: this.#fields,
      variableValues: variables,
    });
    const misfits = errors?.filter(({ path, message }) => !path || message.startsWith('Cannot return null')) ?? [];
    this.faults.push(...misfits.map(({ message }) => message));
    const typed = errors?.map(({ message, path, originalError }) => ({
      type: originalError instanceof NotFound ? 'NOT_FOUND' : 'UNPROCESSABLE',
      message,
      path,
    }));
    send(200, { data, errors: typed }, { 'X-RateLimit-Remaining': 4999 });
  }
}
