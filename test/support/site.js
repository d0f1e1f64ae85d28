import { createReadStream, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const APP = fileURLToPath(new URL('../../dist/app', import.meta.url));
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
const SUB_PATH = '/some/sub-path/';

export async function listen(handler) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

/** The production build, under a sub-path of a plain static host that sets no special header. */
export async function serveSite(folder = APP) {
  const server = await listen((request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    const file = join(folder, pathname.slice(SUB_PATH.length) || 'index.html');
    if (!pathname.startsWith(SUB_PATH) || !statSync(file, { throwIfNoEntry: false })?.isFile())
      response.writeHead(404).end();
    else
      createReadStream(file).pipe(
        response.writeHead(200, { 'Content-Type': TYPES[extname(file)] ?? 'application/octet-stream' }),
      );
  });
  return { ...server, url: server.origin + SUB_PATH };
}

/** Drags files and folders from the disk on to the page, as a user does. */
export async function drop(page, ...paths) {
  await page.locator('header').waitFor();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  const send = (type) => session.send('Input.dispatchDragEvent', { type, x: 200, y: 400, data });
  await send('dragEnter');
  await send('dragOver');
  // The browser discards a drop that comes before it has heard that the page accepts one.
  await page.locator('.drop-veil').waitFor();
  await send('dragOver');
  await send('drop');
  await session.detach();
}

/** Waits until a figure whose description matches is drawn and nothing is at work. */
export async function figureDrawn(page, name = /./) {
  const figure = page.locator('figure[aria-busy=false]').getByRole('img', { name }).first();
  await figure.waitFor({ timeout: 100_000 });
  await page.locator('.working').first().waitFor({ state: 'detached', timeout: 100_000 });
  await figure.waitFor();
  return figure;
}
