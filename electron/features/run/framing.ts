import { isFrameable, type Framing } from '../../../shared/run';

/** A development server may compile a page when it is first asked for. */
const ANSWER_MS = 60_000;
const MOST_REDIRECTS = 10;

/** Asks the page itself, and follows its redirects for as long as they stay on this machine. */
export async function askFraming(first: string, origin: string): Promise<Framing> {
  let url = first;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const options = {
      redirect: 'manual',
      headers: { accept: 'text/html' },
      signal: AbortSignal.timeout(ANSWER_MS),
    } as const;
    const response = await fetch(url, options).catch(() => null);
    if (!response) return { status: 'unreachable', reason: `Nothing answers at ${new URL(url).host}.` };
    await response.body?.cancel();
    const next = response.status >= 300 && response.status < 400 && response.headers.get('location');
    if (!next) return judge(response, origin);
    url = URL.canParse(next, url) ? new URL(next, url).href : next;
    if (!isFrameable(url))
      return { status: 'forbidden', reason: 'It redirects to an address that the preview does not show.' };
  }
  // A browser has cookies, which may end the loop.
  return { status: 'allowed', isPage: true };
}

/** A policy's `frame-ancestors` overrides `X-Frame-Options`. */
function judge({ headers, ok }: Response, origin: string): Framing {
  const forbidden = (header: string) =>
    ({ status: 'forbidden', reason: `It forbids framing, with “${header}”.` }) as const;
  const directives = (headers.get('content-security-policy') ?? '').split(/[;,]/).map((one) => one.trim());
  const lists = directives.filter((one) => /^frame-ancestors(\s|$)/i.test(one));
  const host = origin.replace(/^http:\/\//, '');
  const anyPort = host.replace(/:\d+$/, ':*');
  const ours = ['*', 'http:', 'http://*:*', '*:*', origin, host, anyPort, `http://${anyPort}`];
  const refusing = lists.find((list) => !list.split(/\s+/).some((source) => ours.includes(source)));
  if (refusing) return forbidden(`Content-Security-Policy: ${refusing}`);
  const option = headers.get('x-frame-options') ?? '';
  return lists.length === 0 && /deny|sameorigin/i.test(option)
    ? forbidden(`X-Frame-Options: ${option}`)
    : { status: 'allowed', isPage: ok && !!headers.get('content-type')?.includes('html') };
}
