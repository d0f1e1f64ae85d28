// What the page shows and what it has stored, read at one instant.

export const observe = (page) =>
  page.evaluate(() => {
    const all = (selector, root = document) =>
      // While a screen's code loads, the one before it is hidden.
      [...root.querySelectorAll(selector)].filter((element) => !element.closest('[style*="display: none"]'));
    const isOld = (element) => element.closest('[data-old]') !== null;
    const current = (selector) => all(selector).filter((element) => !isOld(element));
    const fields = all('aside.settings :is(input, select), main :is(input, select)').filter(
      (field) => field.labels.length && !field.form && !field.closest('.picker, details:has([aria-label^=Base])'),
    );
    return {
      workspace: JSON.parse(localStorage.getItem(sessionStorage.getItem('normalite-slot'))),
      hash: location.hash,
      tab: document.querySelector('[role=tab][aria-selected=true]')?.textContent,
      fields: fields
        .filter((field) => field.ariaInvalid !== 'true')
        .map((field) => [field.labels[0].textContent, field.type === 'checkbox' ? field.checked : field.value]),
      rail: all('.rail li').map((entry) => ({
        name: entry.querySelector('.rail-name span').textContent,
        state: entry.querySelector('small').textContent,
        ticked: entry.querySelector('input').checked,
      })),
      banners: current('output.banner').map(({ textContent }) => textContent),
      faults: all('main [role=alert]').map(({ textContent }) => textContent),
      priors: current('[aria-label="Priors in force"]').map(({ textContent }) => textContent)[0],
      figure: current('figure[aria-busy=false] [role=img]')[0]?.ariaLabel,
      drawing: current('figure[aria-busy=false] [role=img] path').map(
        (path) => path.getAttribute('d')?.match(/M/g)?.length + ' ' + path.getAttribute('d')?.slice(0, 40),
      ),
      tables: Object.fromEntries(
        current('table').map((table) => [
          table.ariaLabel,
          all('tbody tr', table).map((row) => [...row.children].map(({ textContent }) => textContent)),
        ]),
      ),
      old: all('main [data-old]').length > 0,
      busy:
        all('.working, .run-controls progress, figure[aria-busy=true], html[data-saving]').length > 0 ||
        /Checking convergence|Loading…|Updating…/.test(document.body.textContent) ||
        all('main').length === 0,
    };
  });

/** The page once nothing is at work. One job may lead to the next, so it must stay idle for a moment. */
export async function settled(page) {
  for (let [idle, tries] = [0, 0]; tries < 2000; tries++) {
    const seen = await observe(page);
    // Undo may bring back the goal of a run that was meant to be interrupted.
    if (tries > 50 && seen.workspace.sample.effectiveSize > 1e6)
      await page.getByRole('button', { name: 'Stop' }).evaluateAll((stops) => stops[0]?.click());
    idle = seen.busy ? 0 : idle + 1;
    if (idle === 3) return seen;
    await page.waitForTimeout(40);
  }
  throw new Error('The page never came to rest');
}

/** A drop's stored files, as pairs of path and text. Nothing if they are not stored yet. */
export const storedFiles = (page, drop) =>
  page.evaluate(async (id) => {
    const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const store = (await answer(indexedDB.open('normalite'))).transaction('workspaces').objectStore('workspaces');
    const files = await answer(store.get(`${sessionStorage.getItem('normalite-slot')}/${id}`));
    return files && Promise.all(files.map(async ({ path, blob }) => [path, await blob.text()]));
  }, drop);
