import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { simpleParser } from 'mailparser';
import type { ParsedMail } from 'mailparser';
import { SMTPServer } from 'smtp-server';

/** A real SMTP server on loopback. It needs a sign-in, and bounces any recipient named `nobody`. */
export class Mailbox {
  private readonly received: { to: string[]; mail: ParsedMail }[] = [];
  private server: SMTPServer | undefined;
  private port = 0;

  static async start(): Promise<Mailbox> {
    const mailbox = new Mailbox();
    await mailbox.up();
    return mailbox;
  }

  get url(): string {
    return `smtp://stillsafe:mail-password@127.0.0.1:${this.port}`;
  }

  /** The messages delivered to an address, in order. */
  of(address: string): ParsedMail[] {
    return this.received.filter(({ to }) => to.includes(address)).map(({ mail }) => mail);
  }

  /** Listens, on the same port as before if it was down. */
  async up(): Promise<void> {
    this.server = new SMTPServer({
      disabledCommands: ['STARTTLS'],
      allowInsecureAuth: true,
      disableReverseLookup: true,
      closeTimeout: 1,
      onAuth: ({ password, username }, _session, done) =>
        password === 'mail-password' ? done(null, { user: username }) : done(new Error('Wrong password')),
      onRcptTo: ({ address }, _session, done) =>
        done(address.startsWith('nobody@') ? Object.assign(new Error('No such user'), { responseCode: 550 }) : null),
      onData: (stream, { envelope }, done) => {
        simpleParser(stream).then((mail) => {
          this.received.push({ to: envelope.rcptTo.map(({ address }) => address), mail });
          done();
        }, done);
      },
    });
    // A killed sender resets its connection, which is no fault of the mailbox.
    this.server.on('error', () => undefined);
    const listener = this.server.listen(this.port, '127.0.0.1');
    await once(listener, 'listening');
    this.port = (listener.address() as AddressInfo).port;
  }

  async down(): Promise<void> {
    const server = this.server;
    this.server = undefined;
    if (server) await new Promise<void>((resolve) => server.close(resolve));
  }
}
