/**
 * Re-reads an unconfirmed page ten times in about two minutes, and updates its live region only when there is
 * news. Unlike a reload, that takes away neither focus nor a screen reader's place.
 */
export const WATCH_SCRIPT = `
const part = (id, page = document) => page.getElementById(id);
(async () => {
  const address = part('state').dataset.watch;
  // Forgets PayU's POST, so that a reload does not offer to send it again.
  history.replaceState(null, '', address);
  for (const seconds of [1, 2, 3, 4, 5, 10, 15, 20, 30, 30]) {
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    const text = await fetch(address).then((reply) => (reply.ok ? reply.text() : '')).catch(() => '');
    const page = new DOMParser().parseFromString(text, 'text/html');
    if (!part('state', page)) continue;
    if (page.title !== document.title) {
      document.title = page.title;
      for (const id of ['state', 'action']) part(id).replaceChildren(...part(id, page).childNodes);
    }
    if (!part('state', page).dataset.watch) return;
  }
})();`;
