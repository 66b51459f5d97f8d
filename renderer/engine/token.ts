const KEY = 'turnwise.token';

const inAddress = () => new URLSearchParams(location.hash.slice(1)).get('token');

/** Moves the token from the address bar, where a shared screen would show it, to storage that survives a reload. */
export function takeToken(): string {
  const fresh = inAddress();
  if (fresh) {
    sessionStorage.setItem(KEY, fresh);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem(KEY) ?? '';
}
