/** How long a snapshot that no ref names is safe from garbage collection. */
export const LEASE_MS = {
  /** Somebody may work with it for a while. */
  long: 60 * 60 * 1000,
  /** A live view, which the next one replaces. */
  short: 8000,
};

interface Lease {
  until: number;
  /** The open folder that handed it out, if any. Weak, since a lease outlasts the folder's closing by up to an hour. */
  holder?: WeakRef<object>;
}

/** The snapshots that were handed out, and that garbage collection must keep though no ref may name them. */
export class Leases {
  private readonly leases = new Map<string, Lease>();

  grant(snapshot: string, length: keyof typeof LEASE_MS, holder?: object): string {
    // A store that hardly grows is never collected.
    this.endExpired();
    const until = Date.now() + LEASE_MS[length];
    if (until > (this.leases.get(snapshot)?.until ?? 0))
      this.leases.set(snapshot, { until, holder: holder && new WeakRef(holder) });
    return snapshot;
  }

  /** A lasting ref names this snapshot now, and decides how long it lives. */
  end(snapshot: string): void {
    this.leases.delete(snapshot);
  }

  /** Ends all but those of the folders that are still open. */
  endExcept(open: Set<object>): void {
    for (const [snapshot, { holder }] of this.leases) {
      const folder = holder?.deref();
      if (!folder || !open.has(folder)) this.end(snapshot);
    }
  }

  current(): string[] {
    this.endExpired();
    return [...this.leases.keys()];
  }

  private endExpired(): void {
    const now = Date.now();
    for (const [snapshot, { until }] of this.leases) if (until <= now) this.end(snapshot);
  }
}
