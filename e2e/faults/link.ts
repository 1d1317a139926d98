import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import type { AddressInfo, Socket } from 'node:net';
import { pipeline } from 'node:stream';

/** A TCP proxy on loopback, whose connections can be cut in the middle of whatever they carry. */
export class Link {
  /** The port that it leads to. */
  target = 0;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (socket) => {
    if (!this.target) return void socket.destroy();
    const upstream = connect({ port: this.target, host: '127.0.0.1', noDelay: true });
    this.sockets.add(socket);
    pipeline(socket, upstream, socket, () => this.sockets.delete(socket));
  });

  static async open() {
    const link = new Link();
    await once(link.server.listen(0, '127.0.0.1'), 'listening');
    return link;
  }

  get port() {
    return (this.server.address() as AddressInfo).port;
  }

  /** Cuts every `nth` connection. */
  cut(nth = 1) {
    for (const [index, socket] of [...this.sockets].entries()) if (index % nth === 0) socket.destroy();
  }

  close() {
    this.server.close();
    this.cut();
  }
}
