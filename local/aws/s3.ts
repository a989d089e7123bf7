import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { FastifyInstance } from 'fastify';
import { buildApp } from 'fauxqs';
import { sha256 } from '../../functions/platform/hash';
import { openSaved, replaceFile } from '../saved';
import { BUCKET } from './names';
import { REGION } from './protocol';

type Send = (method: string, path: string, headers?: object, body?: BodyInit) => Promise<Response>;

export interface S3 {
  handle(request: IncomingMessage, response: ServerResponse): void;
  put(key: string, content: Blob): Promise<void>;
  /** Call it after the server has begun to route requests to `handle`. */
  openBucket(): Promise<void>;
  stop(): Promise<void>;
}

/** The action as IAM names it. */
export function s3Action(method: string, url: URL): string {
  const isObject = /^\/[^/]+\/./.test(url.pathname);
  if (method === 'GET' || method === 'HEAD') return isObject ? 'GetObject' : 'ListBucket';
  if (method === 'DELETE' && url.searchParams.has('uploadId')) return 'AbortMultipartUpload';
  return method === 'DELETE' || url.searchParams.has('delete') ? 'DeleteObject' : 'PutObject';
}

/** fauxqs holds objects in memory only, so each change is copied to disk before it is acknowledged. */
function mirrorToDisk(app: FastifyInstance, send: Send, dataDir: string): () => Promise<void> {
  const folder = join(dataDir, 'objects');
  mkdirSync(folder, { recursive: true });
  const index = openSaved<Partial<Record<string, Record<string, string>>>>(dataDir, 'objects', {});
  const fileOf = (path: string): string => join(folder, sha256(path));
  const storedPaths = (): string[] => Object.keys(index.value).filter((path) => index.value[path]);
  let isRestored = false;

  async function mirror(path: string): Promise<void> {
    const reply = await send('GET', path);
    const content = Buffer.from(await reply.arrayBuffer());
    const kept = [...reply.headers].filter(([name]) => /^(content-type|x-amz-meta-.+)$/.test(name));
    if (reply.ok) replaceFile(fileOf(path), content);
    index.value[path] = reply.ok ? Object.fromEntries(kept) : undefined;
    index.save();
    if (!reply.ok) rmSync(fileOf(path), { force: true });
  }

  app.addHook('onSend', async ({ method, url }) => {
    if (!isRestored || method === 'GET' || method === 'HEAD') return;
    const { pathname, searchParams } = new URL(url, 'http://s3');
    if (!searchParams.has('delete')) return mirror(pathname);
    for (const path of storedPaths()) if (!(await send('HEAD', path)).ok) await mirror(path);
  });

  return async function restore() {
    for (const path of storedPaths()) await send('PUT', path, index.value[path], readFileSync(fileOf(path)));
    isRestored = true;
  };
}

export function createS3(endpoint: string, dataDir?: string): S3 {
  const app = buildApp({ logger: false, defaultRegion: REGION }) as FastifyInstance;
  // fauxqs's own parsers stop at 11 MiB, which a large catalog passes.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request: unknown, body: IncomingMessage) => buffer(body));
  const authorization = `AWS4-HMAC-SHA256 Credential=local/0/${REGION}/s3/aws4_request`;
  const send: Send = (method, path, headers, body) =>
    fetch(endpoint + path, { method, headers: { ...headers, authorization }, body });
  const restore = dataDir === undefined ? undefined : mirrorToDisk(app, send, dataDir);

  return {
    handle: (request, response) => app.routing(request, response),
    put: async (key, content) => void (await send('PUT', `/${BUCKET}/${key}`, {}, content)),
    async openBucket() {
      await app.ready();
      await send('PUT', `/${BUCKET}`);
      await restore?.();
    },
    stop: () => app.close(),
  };
}
