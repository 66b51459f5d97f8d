import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { PROFILES } from '../support/agent-profiles';
import { git, readFiles } from '../support/repository';

const USERS_OWN = Object.values(PROFILES).flatMap(({ home }) => home.readOnly);

/** Files that the agents rewrite by themselves, so only a setting of the kind that Turnwise could want is a trace. */
const AGENTS_OWN = Object.values(PROFILES).flatMap(({ home }) => home.rewritten);
const TELLTALE = /\b(hooks|notify|statusLine|terminal_title|terminalProgress|logLevel|mcp_servers)\b/g;

function contents(file: string): string | Record<string, string> | null {
  if (!existsSync(file)) return null;
  return path.extname(file) ? readFileSync(file, 'utf8') : readFiles(file);
}

/** All that Turnwise must leave as it found it: the agents' settings, and the repository's checkout, index and hooks. */
export function traces(home: string, repository: string) {
  const inGit = (name: string) => path.join(repository, '.git', name);
  return {
    settings: Object.fromEntries(USERS_OWN.map((name) => [name, contents(path.join(home, name))])),
    telltales: AGENTS_OWN.flatMap(
      (name) =>
        JSON.stringify(contents(path.join(home, name)))
          .replaceAll('\\n', ' ')
          .match(TELLTALE) ?? [],
    ),
    checkout: readFiles(repository),
    entries: readdirSync(repository),
    head: git(repository, 'log', '--format=%H', '--max-count=1') + readFileSync(inGit('HEAD'), 'utf8'),
    index: readFileSync(inGit('index'), 'base64'),
    hooks: contents(inGit('hooks')),
    config: readFileSync(inGit('config'), 'utf8'),
    otherRefs: git(repository, 'for-each-ref', '--format=%(refname)')
      .split('\n')
      .filter((ref) => !ref.startsWith('refs/heads/')),
  };
}
