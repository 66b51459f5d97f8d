import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';

/** Forwards a local port to another, as `ssh -L` does. */
export class Tunnel {
  port = 0;
  #server: Server | null = null;
  readonly #sockets = new Set<Socket>();

  /** Opens again on the local port that it had. */
  async open(to: number): Promise<void> {
    this.#server = createServer((near) => {
      const far = connect(to, '127.0.0.1');
      for (const [from, onto] of [
        [near, far],
        [far, near],
      ] as const) {
        this.#sockets.add(from);
        from
          .on('error', () => onto.destroy())
          .on('close', () => this.#sockets.delete(from))
          .pipe(onto);
      }
    });
    await once(this.#server.listen(this.port, '127.0.0.1'), 'listening');
    this.port = (this.#server.address() as AddressInfo).port;
  }

  async cut(): Promise<void> {
    const closed = new Promise((resolve) => this.#server?.close(resolve));
    for (const socket of this.#sockets) socket.destroy();
    await closed;
  }
}
