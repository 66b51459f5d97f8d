/** The web address of a remote's repository, without credentials. Null for a remote on disk. */
export function webAddress(remoteUrl: string): URL | null {
  const scp = /^(?:[^/]*@)?([^/\\:]{2,}):(?!\/\/)\/?(.+)$/.exec(remoteUrl);
  const url = URL.parse(scp ? `ssh://${scp[1]}/${scp[2]}` : remoteUrl);
  if (!url?.hostname || !/^(https?|ssh|git|git\+ssh):$/.test(url.protocol)) return null;
  // The port of ssh is not that of the web, and the large forges have a second name for ssh over port 443.
  const host = url.hostname.replace(/^(alt)?ssh\.(?=(github\.com|gitlab\.com|bitbucket\.org)$)/, '');
  const origin = url.protocol.startsWith('http') ? url.origin : `https://${host}`;
  return URL.parse(`${origin}${url.pathname.replace(/(\.git)?\/*$/, '')}`);
}

/** The page on which the user can open a pull request from `head` into `base`. */
export function compareLink(remoteUrl: string, base: string, head: string): string | null {
  const repository = webAddress(remoteUrl);
  if (!repository) return null;
  const { href, hostname } = repository;
  if (hostname.includes('gitlab')) {
    const query = new URLSearchParams({ 'merge_request[source_branch]': head, 'merge_request[target_branch]': base });
    return `${href}/-/merge_requests/new?${query}`;
  }
  if (hostname.includes('bitbucket')) {
    return `${href}/pull-requests/new?${new URLSearchParams({ source: head, dest: base })}`;
  }
  // GitHub, Gitea and Forgejo share this form.
  const range = [base, head].map((branch) => branch.split('/').map(encodeURIComponent).join('/')).join('...');
  return `${href}/compare/${range}${hostname.includes('github') ? '?expand=1' : ''}`;
}
