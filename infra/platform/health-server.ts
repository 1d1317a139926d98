import { once } from 'node:events';
import { createServer } from 'node:http';

/** `/healthz` and `/readyz` for a process that has no api. */
export async function serveHealth(host: string, port: number, ready: () => boolean): Promise<void> {
  const server = createServer((request, response) => {
    const status = request.url === '/healthz' ? 200 : request.url !== '/readyz' ? 404 : ready() ? 200 : 503;
    response.writeHead(status).end();
  });
  await once(server.listen(port, host), 'listening');
}
