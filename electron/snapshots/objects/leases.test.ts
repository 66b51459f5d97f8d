import { expect, onTestFinished, test, vi } from 'vitest';
import { LEASE_MS, Leases } from './leases';

test('a lease that has run out is forgotten without a collection', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const leases = new Leases();
  leases.grant('view', 'short');
  leases.grant('preview', 'long');
  vi.advanceTimersByTime(LEASE_MS.short);
  leases.grant('next view', 'short');
  // `current` would drop it itself.
  expect([...leases['leases'].keys()]).toEqual(['preview', 'next view']);
});
