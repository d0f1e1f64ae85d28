import { randomBytes, timingSafeEqual } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, relative, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../api/notices';
import { filesAt } from '../disk';
import { filesFor, openWithin, type Pinned, pinned, type Served } from '../served-files';
import { print, printJson, tell } from '../terminal';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.json': 'application/json',
};
const HEADERS = {
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Content-Security-Policy': "frame-ancestors 'none'",
};

/** Only names in this table are ever served, so no request can name a path. */
function routesFor(drops: readonly Served[][]): Map<string, Pinned> {
  const app = fileURLToPath(new URL('../app/', import.meta.url));
  const routes = new Map(filesAt(app).map(({ path }) => [relative(app, path).replaceAll(sep, '/'), pinned(path)]));
  routes.set('', routes.get('index.html') as Pinned);
  drops.forEach((files, i) => files.forEach((file, k) => routes.set(`served/${i}/${k}`, file)));
  return routes;
}

export async function serve(
  paths: string[],
  { port, open: launch, json }: { port: number; open: boolean; json?: boolean },
): Promise<void> {
  const drops: Served[][] = [];
  for (const path of paths) drops.push(await filesFor(path));
  const routes = routesFor(drops);
  const manifest = JSON.stringify(
    drops.map((files, i) => files.map(({ path }, k) => ({ path, url: `served/${i}/${k}` }))),
  );
  const token = randomBytes(24).toString('base64url');

  async function respond({ headers, method, url = '' }: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const refuse = (status: number, text: string) =>
      response.writeHead(status, { ...HEADERS, 'Content-Type': 'text/plain' }).end(text);
    // An ssh tunnel may change the port. Another name would be a page that has pointed its own at this machine.
    if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(headers.host ?? ''))
      return refuse(403, 'Use 127.0.0.1 or localhost.');
    const [, given = '', ...rest] = url.split('?')[0].split('/');
    if (Buffer.byteLength(given) !== token.length || !timingSafeEqual(Buffer.from(given), Buffer.from(token)))
      return refuse(403, 'Use the whole address that normalite printed.');
    if (method !== 'GET' && method !== 'HEAD') return refuse(405, 'Only GET is allowed.');
    const route = rest.join('/');
    if (route === 'served.json')
      return response
        .writeHead(200, { ...HEADERS, 'Content-Type': TYPES['.json'], 'Cache-Control': 'no-store' })
        .end(manifest);
    const file = rest.length ? routes.get(route) : undefined;
    const handle = file && (await openWithin(file));
    if (!handle) return refuse(404, 'Not found.');
    const isData = route.startsWith('served/');
    response.writeHead(200, {
      ...HEADERS,
      'Content-Type': (!isData && TYPES[extname(file.disk)]) || 'application/octet-stream',
      ...(isData && { 'Cache-Control': 'no-store' }),
    });
    return pipeline(handle.createReadStream(), response);
  }

  const server = createServer((request, response) => void respond(request, response).catch(() => response.destroy()));
  await new Promise<void>((listening, failed) => {
    server
      .once('error', (error) => failed(new InputError(`Cannot listen on port ${port}: ${error.message}`)))
      .listen(port, '127.0.0.1', listening);
  });
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/?served`;
  if (json) printJson({ address });
  else print(address);
  tell('Press Ctrl-C to stop.');
  if (launch) await (await import('../browser')).openPrivately(address);
}
