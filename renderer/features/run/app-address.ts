import { queryOptions, useQueries } from '@tanstack/react-query';
import { isFrameable, type ListeningPort } from '../../../shared/run';
import { api } from '../../engine/connection';

const RETRY_MS = 1000;

export const framingQuery = (url: string) =>
  queryOptions({
    queryKey: ['run', 'framing', url],
    queryFn: () => api.run.framing({ url, origin: location.origin }),
    enabled: isFrameable(url),
    refetchInterval: ({ state }) => state.data?.status === 'unreachable' && RETRY_MS,
  });

/** The first of the ports that serves a page, since a project's API often listens beside its app. */
export function useAppAddress(listening: ListeningPort[]): string | undefined {
  const asked = listening.length > 1 ? listening : [];
  const answers = useQueries({ queries: asked.map(({ url }) => ({ ...framingQuery(url), refetchInterval: false })) });
  const page = answers.findIndex(({ data }) => data?.status === 'allowed' && data.isPage);
  return listening[Math.max(page, 0)]?.url;
}

/** Takes a whole address, one without its scheme, a port, or a path on the present server. */
export function addressOf(typed: string, present: string | undefined): string {
  const whole = /^:?\d+(\/|$)/.test(typed)
    ? `http://localhost:${typed.replace(':', '')}`
    : /^(\w+:\/\/|\/)/.test(typed)
      ? typed
      : `http://${typed}`;
  return URL.canParse(whole, present) ? new URL(whole, present).href : typed;
}

export const portAt = (address: string, listening: ListeningPort[]) =>
  isFrameable(address) ? listening.find(({ port }) => String(port) === new URL(address).port) : undefined;

/** A session's own port goes by the host that the engine chose for it, under which a framed page has its storage. */
export function onOwnHost(address: string, listening: ListeningPort[]): string {
  const own = portAt(address, listening);
  return own ? address.replace(new URL(address).origin, new URL(own.url).origin) : address;
}
