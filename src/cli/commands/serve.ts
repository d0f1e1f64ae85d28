import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, relative, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { InputError, messageOf } from '../../api/notices';
import { range } from '../../api/parameters';
import { filesAt, statOf } from '../disk';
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

const digestOf = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

/** An edition changes when its file does. */
const manifestOf = (drops: readonly Served[][]) =>
  drops.map((files, i) =>
    files.map(({ path, disk }, k) => {
      const { size, mtimeMs } = statOf(disk) ?? {};
      return { path, url: `served/${i}/${k}`, edition: digestOf([path, size, mtimeMs]) };
    }),
  );

/** A browser keeps workspaces by port, so each start tries the same one first. */
const USUAL_PORTS = [...range(7413, 7433), 0];

async function listen(server: Server, ports: readonly number[]): Promise<number> {
  for (const port of ports) {
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening');
      break;
    } catch (error) {
      if (port === ports.at(-1)) throw new InputError(`Cannot listen on port ${port}: ${messageOf(error)}`);
    }
  }
  return (server.address() as AddressInfo).port;
}

const isToken = (given: string, token: string) =>
  Buffer.byteLength(given) === token.length && timingSafeEqual(Buffer.from(given), Buffer.from(token));

export async function serve(
  paths: string[],
  { port, open: launch, json }: { port?: number; open: boolean; json?: boolean },
): Promise<void> {
  const drops: Served[][] = [];
  for (const path of paths) drops.push(await filesFor(path));
  const routes = routesFor(drops);
  // Links that the user copies carry the guest's token, which opens the app and none of the files.
  const [token, guest] = range(0, 2).map(() => randomBytes(24).toString('base64url'));
  const workspace = paths.length ? digestOf(paths.map((path) => resolve(path))) : undefined;
  const documents = new Map<string, () => unknown>([
    ['served.json', () => manifestOf(drops)],
    ['server.json', () => ({ workspace, guest })],
  ]);

  async function respond({ headers, method, url = '' }: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const refuse = (status: number, text: string) =>
      response.writeHead(status, { ...HEADERS, 'Content-Type': 'text/plain' }).end(text);
    // An ssh tunnel may change the port. Another name would be a page that has pointed its own at this machine.
    if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(headers.host ?? ''))
      return refuse(403, 'Use 127.0.0.1 or localhost.');
    const [, given = '', ...rest] = url.split('?')[0].split('/');
    const route = rest.join('/');
    const isData = route.startsWith('served/');
    const document = documents.get(route);
    if (!isToken(given, token) && (isData || document || !isToken(given, guest)))
      return refuse(
        403,
        'Use the whole address that normalite printed. It is new at each start, and your workspaces are kept.',
      );
    if (method !== 'GET' && method !== 'HEAD') return refuse(405, 'Only GET is allowed.');
    if (document)
      return response
        .writeHead(200, { ...HEADERS, 'Content-Type': TYPES['.json'], 'Cache-Control': 'no-store' })
        .end(JSON.stringify(document()));
    const file = rest.length ? routes.get(route) : undefined;
    const handle = file && (await openWithin(file));
    if (!handle) return refuse(404, 'Not found.');
    response.writeHead(200, {
      ...HEADERS,
      'Content-Type': (!isData && TYPES[extname(file.disk)]) || 'application/octet-stream',
      ...(isData && { 'Cache-Control': 'no-store' }),
    });
    return pipeline(handle.createReadStream(), response);
  }

  const server = createServer((request, response) => void respond(request, response).catch(() => response.destroy()));
  const address = `http://127.0.0.1:${await listen(server, port === undefined ? USUAL_PORTS : [port])}/${token}/?served`;
  if (json) printJson({ address });
  else print(address);
  tell('Press Ctrl-C to stop.');
  if (launch) await (await import('../browser')).openPrivately(address);
}
