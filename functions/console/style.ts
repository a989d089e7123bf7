import { BASE_STYLE } from '../platform/page-style';

export const STYLE = `${BASE_STYLE}
:root { scroll-padding: 1rem 0 5rem; }
* { min-width: 0; }
[hidden] { display: none !important; }
body { font-size: .9375rem; }
h1 { letter-spacing: -.015em; }
h3 { font-size: .9375rem; }
h1, h2, h3, b, summary, legend { font-weight: 620; }
a { color: var(--action); }
small { font-size: .8125rem; font-weight: 400; }
code { font: .875rem ui-monospace, monospace; }
address { font-style: normal; }
.soft { color: var(--soft); }
.plain { --tone: var(--soft); }

.top { display: flex; align-items: center; gap: .625rem; height: 3.25rem; padding: 0 1rem; background: #1c1b19; color: #fff; }
.top b { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.top :focus-visible { outline-color: #fff; }
.mode { flex: none; padding: .125rem .5rem; border-radius: 1rem; background: #f0c36b; color: #2b1c00; font-size: .75rem; font-weight: 620; }
.account { flex: none; display: grid; place-items: center; width: 2.25rem; height: 2.25rem; margin-left: auto; border-radius: 50%;
  background: #7fd6a8; color: #0c2417; font-weight: 620; text-decoration: none; text-transform: uppercase; }
.skip { position: absolute; top: -4rem; padding: .5rem; background: #1c1b19; color: #fff; }
.skip:focus { top: .375rem; }
.sections { position: fixed; z-index: 1; inset: auto 0 0; display: flex; border-top: 1px solid var(--line); background: var(--card); }
.sections a { flex: 1; display: grid; justify-items: center; gap: .125rem; padding: .5rem 0; color: var(--soft);
  font-size: .6875rem; text-decoration: none; white-space: nowrap; outline-offset: -2px; }
.sections [aria-current] { color: var(--action); font-weight: 620; }
.sections svg { width: 1.375rem; height: 1.375rem; fill: none; stroke: currentColor; stroke-width: 1.8; stroke-linecap: round; stroke-linejoin: round; }
main, .stack, .card, form, fieldset { display: grid; gap: .875rem; align-content: start; }
main { width: 100%; max-width: 62rem; margin: 0 auto; padding: 1rem .75rem 5.5rem; }
.alone main { max-width: 26rem; padding-top: 12vh; }
.back { justify-self: start; margin-bottom: -.625rem; padding: .125rem 0; color: var(--soft); text-decoration: none; }
.back::before { content: '‹ ' / ''; }
.heading, .actions, .card > header { display: flex; flex-wrap: wrap; align-items: center; gap: .5rem; }
.card > header { justify-content: space-between; }
.heading > .actions { margin-left: auto; }
.heading:has(.badges) > .actions { width: 100%; }
.narrow { max-width: 38rem; }
.columns { display: grid; gap: .875rem; align-items: start; }

.card { padding: 1rem; border-radius: .875rem; }
.badge { display: inline-block; padding: .125rem .5rem; border-radius: .5rem; color: var(--tone); font-size: .75rem; font-weight: 620;
  background: color-mix(in srgb, var(--tone) 12%, var(--card)); white-space: nowrap; }
.badges { display: flex; flex-wrap: wrap; gap: .25rem; }
.notice { display: grid; gap: .5rem; white-space: pre-line; }
.empty { padding: 1.5rem .5rem; text-align: center; text-wrap: balance; }
.empty p { color: var(--soft); }
.stats { display: grid; grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr)); gap: .625rem; }
.stat { padding: .75rem 1rem; border: 1px solid var(--line); border-radius: .875rem; background: var(--card); }
.stat b { font-size: 1.375rem; letter-spacing: -.015em; }
.sales > :nth-child(2) { display: none; }
.amount { font-size: 2.25rem; font-weight: 620; letter-spacing: -.02em; line-height: 1.1; }
.copyable { display: flex; align-items: center; justify-content: space-between; gap: .75rem; padding: .5rem .5rem .5rem .75rem;
  border-radius: .625rem; background: var(--page); }
.copyable button { flex: none; }
.contacts { display: grid; justify-items: start; gap: .375rem; }
.tabs { display: flex; flex-wrap: wrap; gap: .25rem; }
.tabs a { padding: .4375rem .625rem; border-radius: .5rem; color: var(--soft); font-size: .875rem; font-weight: 550; text-decoration: none; }
.tabs [aria-current] { background: var(--line); color: var(--text); }
.rows { margin: 0 -1rem; padding: 0; list-style: none; }
.rows:first-child { margin-top: -1rem; }
.rows:last-child { margin-bottom: -1rem; }
.rows > li { border-top: 1px solid var(--line); }
.rows:first-child > :first-child { border: 0; }
.row { display: flex; align-items: center; justify-content: space-between; gap: .75rem; padding: .75rem 1rem; color: inherit;
  text-decoration: none; outline-offset: -2px; }
a.row:hover { background: color-mix(in srgb, var(--text) 4%, transparent); }
.row.wrap { flex-wrap: wrap; align-items: start; gap: .25rem .75rem; }
.onward::after { content: '›' / ''; color: var(--soft); font-size: 1.25rem; }
.order { display: grid; grid-template-columns: 1fr auto; gap: .125rem .75rem; }
.order .badges { justify-content: end; align-content: start; max-width: 36vw; }
.order small { display: flex; flex-wrap: wrap; column-gap: .625rem; }
.clipped { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.end { flex: none; text-align: end; font-variant-numeric: tabular-nums; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .375rem 0; font-weight: 400; text-align: start; vertical-align: top; }
tr > * + * { padding-left: .75rem; }
thead th { border-bottom: 1px solid var(--line); color: var(--soft); font-size: .8125rem; }
tr > .end { white-space: nowrap; }
.total > * { border-top: 1px solid var(--line); font-weight: 620; }

button, .button { display: inline-flex; align-items: center; justify-content: center; justify-self: start; min-height: 2.625rem; padding: .375rem .875rem;
  border: 1px solid color-mix(in srgb, var(--text) 28%, var(--card)); border-radius: .625rem; background: var(--card); color: var(--text);
  font: inherit; font-size: .875rem; font-weight: 600; text-decoration: none; cursor: pointer; overflow-wrap: normal; }
button:hover, .button:hover { filter: brightness(.96); }
.primary { border-color: var(--action); background: var(--action); color: var(--on-action); }
.danger { border-color: var(--bad); background: var(--bad); color: var(--card); }
.alone button { justify-self: stretch; }
[aria-busy] button { opacity: .6; cursor: progress; }
legend { margin-bottom: .5rem; }
.field { display: grid; gap: .25rem; align-content: start; }
.field > span { font-size: .875rem; font-weight: 550; }
.fields { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); gap: .875rem; }
.field :is(input, select, textarea) { min-height: 2.625rem; font-size: 1rem; }
.check { display: flex; gap: .625rem; }
.check input { flex: none; width: 1.5rem; height: 1.5rem; }
.money { display: flex; align-items: center; gap: .375rem; padding-left: .75rem; border: 1px solid var(--soft); border-radius: .625rem; }
.money span { flex: none; color: var(--soft); }
.field .money input { min-height: 2.5rem; padding-left: 0; border: 0; outline: 0; }
.money:focus-within { outline: 3px solid var(--text); outline-offset: 2px; }
.quantities { display: grid; gap: .5rem; }
.quantities .field { grid-template-columns: 1fr 4.5rem minmax(2.25rem, auto); align-items: center; gap: .5rem; }
.quantities .field > span { font-size: inherit; font-weight: 400; }
.rate { padding-top: .25rem; border-top: 1px solid var(--line); }
.rate legend { margin: 0; padding-right: .5rem; }
.rate .fields { grid-template-columns: 1fr 1fr; }
.confirm form { gap: .5rem; }
.confirm summary { color: var(--soft); }
::file-selector-button { margin-right: .75rem; padding: .25rem .625rem; border: 0; border-radius: .375rem; background: var(--line); color: inherit; font: inherit; }
.search { grid-template-columns: 1fr auto; align-items: end; gap: .5rem; }
summary { padding: .25rem 0; font-size: .875rem; }
details[open] > summary { margin-bottom: .5rem; }

@media screen and (min-width: 56rem) {
  .shell { display: grid; grid-template: auto 1fr / 13.5rem 1fr; min-height: 100vh; }
  .top { grid-column: 1 / -1; padding: 0 1.5rem; }
  .sections { position: static; flex-direction: column; gap: .125rem; padding: 1rem .75rem; border: 0; background: color-mix(in srgb, var(--text) 4%, var(--page)); }
  .sections a { flex: none; display: flex; align-items: center; gap: .625rem; padding: .5rem .75rem; border-radius: .5rem; font-size: .9375rem; }
  .sections [aria-current], .sections a:hover { background: light-dark(var(--card), var(--line)); }
  main { padding: 1.5rem 2rem 3rem; }
  .heading:has(.badges) > .actions { width: auto; }
  .sales > :nth-child(2) { display: block; }
  .columns { grid-template-columns: 5fr 3fr; }
  button, .button { min-height: 2.25rem; }
}
@media print {
  :root { color-scheme: light; --page: #fff; --card: #fff; --text: #000; --soft: #333; --line: #bbb; }
  .top, .sections, .back, .heading, .notice, nav.actions { display: none; }
  main { padding: 0; }
}`;
