import type { Socket } from 'node:net';

export const SMTP_GREETING = '220 mail ESMTP\r\n';

const REPLIES: Readonly<Record<string, string>> = {
  EHLO: '250-mail\r\n250-STARTTLS\r\n250 AUTH PLAIN',
  AUTH: '235 Accepted',
  DATA: '354 Go ahead',
  QUIT: '221 Bye',
  STAR: '220 Ready',
};

/** Accepts any mail, so that its recipients and text are seen. `upgrade` takes the socket over after STARTTLS. */
export function acceptMail(socket: Socket, record: (chunk: Buffer) => void, upgrade: () => void): void {
  let pending = '';
  let inMessage = false;
  const onData = (chunk: Buffer): void => {
    record(chunk);
    const lines = (pending + chunk.toString('latin1')).split('\r\n');
    pending = (lines.pop() ?? '').slice(0, 1000);
    for (const line of lines) {
      if (inMessage && line !== '.') continue;
      const verb = line.slice(0, 4).toUpperCase();
      inMessage = verb === 'DATA';
      socket.write(`${REPLIES[verb] ?? '250 OK'}\r\n`);
      if (verb !== 'STAR') continue;
      socket.off('data', onData).pause();
      upgrade();
    }
  };
  socket.on('data', onData).resume();
}
