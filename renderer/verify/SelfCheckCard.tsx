import type { Session } from '../../shared/workspace';
import { Card } from './Card';

export function SelfCheckCard({ session }: { session: Session }) {
  return <Card level={1}>{session.name} has no trusted checks.</Card>;
}
