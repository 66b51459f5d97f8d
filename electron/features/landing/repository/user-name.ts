import type { UserGit } from '../../../git';

/** The user's name, as the log shows it. */
export async function userName(git: UserGit) {
  const identity = /^.*>/.exec(await git.text(['var', 'GIT_AUTHOR_IDENT'], { expect: [0, 128] }))?.[0];
  return identity && (await git.text(['check-mailmap', '--stdin'], { input: `${identity}\n` })).replace(/ ?<.*/s, '');
}
