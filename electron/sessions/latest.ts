import type { Session } from './session';

/** Makes `latest` the session's last snapshot. */
export async function keepLatest(session: Session, latest: string): Promise<void> {
  await session.verifier.checks.saw(latest);
  if (latest === session.row.latest) return;
  const store = await session.store();
  if (!session.row.first) await store.keep(session.row.id, 'first', latest);
  await store.keep(session.row.id, 'latest', latest);
  session.update({ first: session.row.first ?? latest, latest });
}
