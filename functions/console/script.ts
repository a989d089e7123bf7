/** Every screen works without this. It shows that a form is on its way, and runs the print and copy buttons. */
export const SCRIPT = `
const busy = () => document.querySelectorAll('[aria-busy]');
addEventListener('submit', (event) => {
  if (event.defaultPrevented || event.target.matches('.download, [method=get]')) return;
  if (event.target.hasAttribute('aria-busy')) event.preventDefault();
  event.target.setAttribute('aria-busy', 'true');
  // A page whose loading was stopped must not stay locked.
  setTimeout(() => event.target.removeAttribute('aria-busy'), 30000);
});
addEventListener('pageshow', () => busy().forEach((form) => form.removeAttribute('aria-busy')));
addEventListener('click', async ({ target }) => {
  if (target.matches('[data-print]')) print();
  if (!target.matches('[data-copy]')) return;
  await navigator.clipboard.writeText(target.dataset.copy);
  target.textContent = 'Copied';
});
`;
