import type { Session } from '../../shared/workspace';
import { Card } from './Card';

export function ChecksCard({ session }: { session: Session }) {
  return <Card level={2}>{session.name} has no trusted checks.</Card>;
}
