import path from 'node:path';
import { git, writeFiles } from '../repository';
import type { Turnwise } from '../turnwise';
import type { Repository } from './model';
import { GitHub } from './server';

/** Puts a checkout on the stand-in as acme/shop, with the user's fork as its `origin`. */
export async function onGitHub(turnwise: Turnwise, checkout: string) {
  const github = await GitHub.start(turnwise);
  const [upstream, fork] = [github.add('acme', 'shop', checkout), github.add('dev', 'shop', checkout)];
  for (const [remote, repository] of Object.entries({ origin: fork, upstream })) {
    git(checkout, 'remote', 'add', remote, `${repository.url}.git`);
    git(checkout, 'fetch', '--quiet', repository.folder, `refs/heads/*:refs/remotes/${remote}/*`);
  }
  git(checkout, 'branch', '--quiet', '--set-upstream-to=origin/main');

  let clones = 0;
  /** Somebody else commits files to a branch, which is made from main if it is new. */
  const push = (repository: Repository, branch: string, files: Record<string, string>, subject: string) => {
    const clone = path.join(turnwise.root, `clone-${++clones}`);
    git(turnwise.root, 'clone', '--quiet', repository.folder, clone);
    const start = repository.git('for-each-ref', `refs/heads/${branch}`) ? branch : 'main';
    git(clone, 'checkout', '--quiet', '--detach', `origin/${start}`);
    writeFiles(clone, files);
    git(clone, 'add', '--all');
    git(clone, 'commit', '--quiet', '--author=Reviewer <reviewer@example.com>', '--message', subject);
    git(clone, 'push', '--quiet', 'origin', `HEAD:refs/heads/${branch}`);
  };
  return { github, upstream, fork, push };
}
