// The service worker keeps the whole app for use offline, so an open tab has to look for new releases itself.
import { registerSW } from 'virtual:pwa-register';
import { say } from './store';

const CHECK_MS = 3_600_000;

export function followReleases(): void {
  const update = registerSW({
    immediate: true,
    onNeedRefresh: () =>
      say('info', 'A new release of normalite is ready. Your workspace is kept.', {
        label: 'Reload',
        run: () => void update(),
      }),
    onRegisteredSW(_, registration) {
      // A check fails when the machine is offline.
      const check = () => void registration?.update().catch(() => {});
      setInterval(check, CHECK_MS);
      window.addEventListener('focus', check);
    },
  });
}
