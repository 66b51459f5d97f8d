import { Refusal } from '../../base/refusal';
import { listRemotes, upstreamOf, type UserGit } from '../../git';
import { runProgram } from '../../process';
import { webAddress } from './addresses';
import type { Repository } from './gh';

/** A remote's addresses. As written it may use an alias, and as rewritten it may name a mirror. */
export async function addressesOf(git: UserGit, remote: string): Promise<string[]> {
  const urls = [await git.config(`remote.${remote}.url`), await git.remoteUrl(remote, 'fetch')];
  const onTheWeb = urls.filter((url): url is string => !!url && !!webAddress(url));
  const isDomain = (url: string) => Number(webAddress(url)!.hostname.includes('.'));
  return onTheWeb.sort((a, b) => isDomain(b) - isDomain(a));
}

/** Null for a remote on disk, or one whose path is not an owner and a name. */
export async function repositoryOfRemote(git: UserGit, remote: string): Promise<Repository | null> {
  const [url] = await addressesOf(git, remote);
  const address = url && webAddress(url);
  const [, owner, name] = (address && /^\/([\w.-]+)\/([\w.-]+)$/.exec(address.pathname)) || [];
  if (!address || !owner || !name) return null;
  const isAlias = !url.startsWith('http') && address.host !== 'github.com';
  return { host: isAlias ? await sshHost(git, address.host) : address.host, owner, name };
}

/** People with two accounts give a host other names in their ssh config. */
async function sshHost({ cwd, env }: UserGit, alias: string) {
  const asked = await runProgram('ssh', ['-G', '--', alias], { cwd, env, timeoutMs: 5000 }).catch(() => null);
  return /^hostname (?:ssh\.(?=github\.com$))?(\S+)/m.exec(asked?.output.toString() ?? '')?.[1] ?? alias;
}

export function parseRequestUrl(url: string): { repository: Repository; number: number } | null {
  const [, host, owner, name, number] = /^https?:\/\/([^/]+)\/([^/]+)\/([^/]+)\/pull\/(\d+)$/.exec(url) ?? [];
  return host && owner && name ? { repository: { host, owner, name }, number: Number(number) } : null;
}

/**
 * The remote that takes pull requests into a local branch: gh's default, the `upstream` of which the branch's own
 * remote is a fork, that remote itself, or `origin`.
 */
export async function findBaseRemote(git: UserGit, local: string | null): Promise<string> {
  const remotes = await listRemotes(git);
  if (remotes.length === 0)
    throw new Refusal('This repository has no remote to push to. Add one with `git remote add origin URL`.');
  if (remotes.length === 1) return remotes[0]!;
  const [chosen] = await git.lines(['config', '--name-only', '--get-regexp', '^remote\\..*\\.gh-resolved$', '^base$'], {
    expect: [0, 1],
  });
  if (chosen) return chosen.slice('remote.'.length, -'.gh-resolved'.length);
  const own = (local && (await upstreamOf(git, local))?.remote) || (remotes.includes('origin') && 'origin');
  if (!own) {
    throw new Refusal(
      `${local ?? 'The checkout'} has no upstream, and no remote is called origin. Set one with \`git branch --set-upstream-to\`.`,
    );
  }
  if (own === 'upstream' || !remotes.includes('upstream')) return own;
  const [fork, parent] = await Promise.all([own, 'upstream'].map((remote) => repositoryOfRemote(git, remote)));
  return fork && fork.host === parent?.host && fork.name === parent.name ? 'upstream' : own;
}

/** The repository that has the project's issues and pull requests. */
export async function findProjectRepository(git: UserGit): Promise<{ remote: string; repository: Repository }> {
  const remote = await findBaseRemote(git, await git.currentBranch());
  const repository = await repositoryOfRemote(git, remote);
  if (!repository) throw new Refusal(`${remote} is not on GitHub, so Turnwise can only push and pull its branches.`);
  return { remote, repository };
}
