export const CATALOG_STYLE = `
.product { justify-content: start; flex-wrap: wrap; }
.product > .about { flex: 1 1 8rem; }
.product > :is(details, form) { flex: 1 1 100%; }
.picture { flex: none; position: relative; width: 3rem; height: 3rem; overflow: hidden; border: 1px solid var(--line); border-radius: .5rem;
  background: var(--page); object-fit: cover; }
img.picture::before { content: ''; position: absolute; inset: 0; background: var(--page); }
.levels { display: flex; flex-wrap: wrap; gap: 0 .75rem; color: var(--soft); font-size: .8125rem; }
.levels b { color: var(--text); }
.drop { position: relative; display: grid; justify-items: center; gap: .5rem; padding: 2.5rem 1rem; border: 2px dashed var(--soft);
  border-radius: .875rem; text-align: center; }
.drop .button { justify-self: center; }
.drop input { position: absolute; inset: 0; width: 100%; opacity: 0; cursor: pointer; }
.drop:has(:focus-visible) { outline: 3px solid var(--text); outline-offset: 2px; }
.drop:hover, .drop.over { border-color: var(--action); background: color-mix(in srgb, var(--action) 8%, var(--card)); }
.totals { grid-template-columns: repeat(auto-fit, minmax(6.25rem, 1fr)); gap: .375rem; }
.totals .stat { padding: .5rem .75rem; }
progress { width: 100%; accent-color: var(--action); }
.column { display: grid; grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr)); gap: .375rem 1rem; padding: .75rem 1rem; align-items: center; }
.column small { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.stack > .columns-list.rows { margin-block: 0; }
.column .field { gap: 0; }
.fields.wide { grid-template-columns: repeat(auto-fill, minmax(14rem, 1fr)); }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }`;
