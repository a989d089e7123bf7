/** Colours, type, cards, buttons and form fields, for every page that the server renders. Each adds its layout. */
export const BASE_STYLE = `
:root { color-scheme: light dark; --page: #f5f4f0; --card: #fff; --text: #1c1b19; --soft: #5d5a54; --line: #e3e0d9;
  --action: #17603f; --on-action: #fff; --good: #17603f; --wait: #7a4d00; --bad: #a32a1e; --tone: var(--soft);
  font: 100%/1.5 system-ui, sans-serif; }
@media (prefers-color-scheme: dark) {
  :root { --page: #141413; --card: #211f1d; --text: #f2f0ec; --soft: #b3afa7; --line: #3a3733;
    --action: #7fd6a8; --on-action: #0c2417; --good: #7fd6a8; --wait: #f0c36b; --bad: #ff9f92; }
}
* { box-sizing: border-box; margin: 0; }
body { background: var(--page); color: var(--text); overflow-wrap: anywhere; }
section { padding: clamp(1rem, 5vw, 1.5rem); border: 1px solid var(--line); border-radius: 1rem; background: var(--card); }
h1 { font-size: 1.375rem; line-height: 1.25; }
h2 { font-size: 1rem; }
a { color: inherit; text-underline-offset: .2em; }
:focus-visible { outline: 3px solid var(--text); outline-offset: 2px; }
small, .note { color: var(--soft); font-size: .875rem; }
small { display: block; }
.good { --tone: var(--good); } .wait { --tone: var(--wait); } .bad { --tone: var(--bad); }
.notice { padding: .75rem 1rem; border-inline-start: .25rem solid var(--tone); border-radius: .5rem;
  background: color-mix(in srgb, var(--tone) 12%, var(--card)); }
.button { display: inline-block; padding: .6875rem 1rem; border: 1px solid var(--action); border-radius: .75rem;
  background: var(--action); color: var(--on-action); font: inherit; font-weight: 650; text-align: center;
  text-decoration: none; cursor: pointer; }
.button.quiet { border-color: var(--soft); background: none; color: inherit; }
.button:hover { filter: brightness(1.1); }
fieldset { min-width: 0; padding: 0; border: 0; }
legend { padding: 0; }
summary { cursor: pointer; }
input, select, textarea { accent-color: var(--action); color: inherit; font: inherit; }
.field label { display: block; margin-bottom: .25rem; font-size: .875rem; font-weight: 600; }
.field :is(input, select, textarea) { width: 100%; min-height: 2.875rem; padding: .5rem .75rem;
  border: 1px solid var(--soft); border-radius: .625rem; background: var(--card); }
.field [aria-invalid=true] { border: 2px solid var(--bad); }
.error { margin-top: .25rem; color: var(--bad); font-size: .875rem; }`;
