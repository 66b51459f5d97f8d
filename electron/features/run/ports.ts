import { isDeepStrictEqual } from 'node:util';
import type { ListeningPort } from '../../../shared/run';
import { PORTS_A_SESSION } from '../../../shared/workspace';
import { Serial } from '../../base/serial';
import { Listeners, type Listener } from '../../process';
import { SESSION_VARIABLE, type Session } from '../../sessions';

export const PORTS_EVERY_MS = 1000;
/** How long after its last output a terminal may have started a server. */
const RECENT_MS = 15_000;

/** Finds the ports that each session's processes listen on. It polls, but not while every session is at rest. */
export class Ports {
  readonly #listeners = new Listeners(SESSION_VARIABLE);
  readonly #ports = new WeakMap<Session, ListeningPort[]>();
  readonly #looks = new Serial();

  of(session: Session): ListeningPort[] {
    return session.state === 'closed' ? [] : (this.#ports.get(session) ?? []);
  }

  look(sessions: Session[]): Promise<void> {
    return this.#looks.run(async () => {
      if (!sessions.some((session) => this.#mayListen(session))) return;
      const listeners = await this.#listeners.list();
      for (const session of sessions) {
        const ports = portsOf(session, listeners);
        if (isDeepStrictEqual(ports, this.#ports.get(session) ?? [])) continue;
        this.#ports.set(session, ports);
        session.announce();
      }
    });
  }

  #mayListen(session: Session) {
    const terminals = [session.run?.terminal, ...session.beside.terminals];
    const isActive = terminals.some((terminal) => terminal && Date.now() - terminal.outputAt < RECENT_MS);
    return isActive || session.shellInUse || this.of(session).length > 0;
  }
}

/** A port of the session's own range counts whoever listens there, as Docker does for a container. It comes first. */
function portsOf({ row, run, takesPrompts }: Session, listeners: Listener[]): ListeningPort[] {
  const inRange = (port: number) => !!row.port && port >= row.port && port < row.port + PORTS_A_SESSION;
  // An agent listens for its own ends, and runs its commands in other process groups.
  const agents = takesPrompts && run?.terminal.pid;
  const own = listeners.filter(({ port, owner }) =>
    owner ? owner.mark === row.id && (owner.group !== agents || inRange(port)) : inRange(port),
  );
  const ports = [...new Set(own.map(({ port }) => port))].sort(
    (a, b) => Number(inRange(b)) - Number(inRange(a)) || a - b,
  );
  return ports.map((port) => {
    // The app's own host name, where it will do, since a framed page of another site gets no cookies.
    const host = own.some((one) => one.port === port && one.onIpv4) ? '127.0.0.1' : 'localhost';
    return { port, url: `http://${host}:${port}/` };
  });
}
