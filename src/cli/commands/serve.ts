import { randomBytes, timingSafeEqual } from 'node:crypto';
import { createReadStream, realpathSync, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname, extname, relative, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { InputError } from '../../core/errors';
import { readData } from '../../core/formats/data';
import { baseName } from '../../core/formats/files';
import { filesAt, filesRead, open } from '../disk';
import { checkpoint, print, tell } from '../terminal';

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

interface Served {
  /** As the page sees it. */
  path: string;
  disk: string;
}

/** A folder's own files, without links that lead out of it; or one run or data set, with just the companions that it reads. */
async function filesFor(given: string): Promise<Served[]> {
  const { set, sources } = await open(given);
  const folder = statSync(given, { throwIfNoEntry: false })?.isDirectory();
  const listed = filesAt(given).map(({ path }) => path);
  const served = (disk: string) => ({ disk, path: relative(dirname(resolve(given)), disk).replaceAll(sep, '/') });
  if (folder) return listed.filter((path) => realpathSync(path).startsWith(realpathSync(given) + sep)).map(served);
  if (/\.(zip|npz)$/i.test(given)) return listed.map(served);
  const [source] = sources;
  if (source.kind === 'chain') {
    const companion = (path: string) =>
      path.startsWith(`${source.root}.`) ||
      path === `${source.root}stats.dat` ||
      (source.format === 'montepython' && /^log\.param$|\.paramnames$/.test(baseName(path)));
    return listed.filter((path) => source.paths.includes(path.replace(/\.gz$/, '')) || companion(path)).map(served);
  }
  filesRead.clear();
  if (source.kind === 'data')
    for (const variant of source.variants.length ? source.variants : [undefined])
      await readData(set, source, variant, checkpoint);
  const home = realpathSync(dirname(given));
  const read = [...filesRead].filter((path) => path.startsWith(home + sep) && basename(path) !== basename(given));
  return [served(given), ...read.map((disk) => ({ disk, path: relative(home, disk).replaceAll(sep, '/') }))];
}

/** Only names in this table are ever served, so no request can name a path. */
function routesFor(drops: readonly Served[][]): Map<string, string> {
  const app = fileURLToPath(new URL('../app/', import.meta.url));
  const routes = new Map(filesAt(app).map(({ path }) => [relative(app, path).replaceAll(sep, '/'), path]));
  routes.set('', routes.get('index.html') as string);
  drops.forEach((files, i) => files.forEach(({ disk }, k) => routes.set(`served/${i}/${k}`, disk)));
  return routes;
}

export async function serve(paths: string[], { port, open: launch }: { port: number; open: boolean }): Promise<void> {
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
    const disk = rest.length ? routes.get(route) : undefined;
    if (!disk || !statSync(disk, { throwIfNoEntry: false })) return refuse(404, 'Not found.');
    const isData = route.startsWith('served/');
    response.writeHead(200, {
      ...HEADERS,
      'Content-Type': (!isData && TYPES[extname(disk)]) || 'application/octet-stream',
      ...(isData && { 'Cache-Control': 'no-store' }),
    });
    return pipeline(createReadStream(disk), response);
  }

  const server = createServer((request, response) => void respond(request, response).catch(() => response.destroy()));
  await new Promise<void>((listening, failed) => {
    server
      .once('error', (error) => failed(new InputError(`Cannot listen on port ${port}: ${error.message}`)))
      .listen(port, '127.0.0.1', listening);
  });
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/?served`;
  print(address);
  tell('Press Ctrl-C to stop.');
  if (launch) await (await import('../browser')).openPrivately(address);
}
