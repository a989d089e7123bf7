import { once } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError } from '../functions/platform/errors';

export const LOOPBACK = '127.0.0.1';
export const LOOPBACK_HOSTS = [LOOPBACK, 'localhost'];

/** Resolves to the server's origin. Port 0 takes any free one. */
export async function listen(server: Server, port: number): Promise<string> {
  // Closing an idle connection races with a client that is about to reuse it.
  server.keepAliveTimeout = 0;
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === 'EADDRINUSE' ? 'is already in use' : `cannot be opened (${code})`;
    throw new InputError(`Port ${port} ${cause}. Choose another, or 0 for any free one.`);
  }
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}

export function close(server: Server): Promise<void> {
  return new Promise((resolve) => {
    server.close(() => resolve());
    server.closeAllConnections();
  });
}

/** Undefined once the body passes the limit; the rest of it is then discarded as it arrives. */
export function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > maxBytes) resolve(undefined);
      else chunks.push(chunk);
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', reject);
  });
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function ownHosts(request: IncomingMessage): string[] {
  return LOOPBACK_HOSTS.map((host) => new URL(`http://${host}:${request.socket.localPort}`).host);
}

/** Guards against DNS rebinding: false unless the Host header is a loopback name. */
export function hasOwnHost(request: IncomingMessage): boolean {
  return ownHosts(request).includes(request.headers.host ?? '');
}

/** False for a request made by another site's page. */
export function hasOwnOrigin(request: IncomingMessage): boolean {
  const { origin } = request.headers;
  return origin === undefined || ownHosts(request).some((host) => origin === `http://${host}`);
}

export function toWebRequest(request: IncomingMessage, response: ServerResponse, body: Buffer): Request {
  const { method = 'GET', url, headers } = request;
  const hungUp = new AbortController();
  response.on('close', () => hungUp.abort());
  return new Request(`http://${headers.host}${url}`, {
    method,
    headers: Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]),
    body: method === 'GET' || method === 'HEAD' ? undefined : new Uint8Array(body),
    signal: hungUp.signal,
  });
}

export async function sendWebResponse(response: ServerResponse, reply: Response): Promise<void> {
  const body = Buffer.from(await reply.arrayBuffer());
  response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(body);
}

/** Never answers: rejects when the caller gives up. */
export async function hang({ signal }: Request): Promise<never> {
  if (!signal.aborted) await once(signal, 'abort');
  throw signal.reason;
}
