import { BASE_STYLE } from '../platform/page-style';

export const STYLE = `${BASE_STYLE}
body { max-width: 31rem; margin: auto; padding: clamp(1rem, 5vh, 3.5rem) 1rem 2rem; }
header { display: flex; align-items: center; justify-content: center; gap: .625rem; margin-bottom: 1.25rem;
  font-size: 1.125rem; font-weight: 650; }
header img { flex: none; height: 2.5rem; max-width: 8rem; border-radius: .5rem; object-fit: contain; }
main, form, .fields { display: grid; grid-template-columns: minmax(0, 1fr); gap: .75rem; }
main > h1 { text-align: center; }
time { display: inline-block; }
legend { margin-bottom: .5rem; font-weight: 650; }
summary { padding: .375rem 0; }
details > :not(summary), h2 + form { margin-top: .75rem; }
section > .note, section > .notice, section > .field, section > details, section > * + fieldset { margin-top: .75rem; }
.button { display: block; width: 100%; }
.state { text-align: center; text-wrap: balance; }
.state h1 { margin: .5rem 0 .375rem; }
.state svg { width: 3.5rem; height: 3.5rem; padding: .875rem; border-radius: 50%; fill: none; stroke: var(--tone);
  stroke-width: 2; stroke-linecap: round; stroke-linejoin: round;
  background: color-mix(in srgb, var(--tone) 14%, transparent); }
.state p, footer { color: var(--soft); }
.state p + p, .state .note { margin-top: .75rem; }
.state strong { color: var(--text); }
section > .button, .state .button { margin-top: 1.25rem; }
.fields { grid-template-columns: repeat(2, minmax(0, 1fr)); }
.fields > :not(.half) { grid-column: span 2; }
.field label span { color: var(--soft); font-size: .75rem; font-weight: 400; }
.half label { white-space: nowrap; }
.choice { display: flex; align-items: center; gap: .75rem; padding: .375rem 0; }
.choice input { flex: none; width: 1.5rem; height: 1.5rem; }
.choice b { margin-inline-start: auto; white-space: nowrap; }
.shipment { margin-top: .75rem; padding-top: .75rem; border-top: 1px solid var(--line); }
.shipment a { display: inline-block; padding: .25rem 0; }
.lines { padding: 0; list-style: none; }
.lines li { display: flex; align-items: center; gap: .75rem; margin-top: .75rem; }
.lines img { flex: none; width: 3rem; height: 3rem; border-radius: .5rem; background: var(--line); object-fit: cover; }
.lines div { flex: 1; }
.lines input { width: 4rem; min-height: 2.75rem; padding: .5rem; border: 1px solid var(--soft); border-radius: .625rem;
  background: none; }
.lines [aria-invalid] { border: 2px solid var(--bad); }
.lines + table { margin-top: .75rem; }
.total table { margin-top: 0; }
.total tbody + tbody tr:first-child > * { padding-top: 0; border: 0; }
.change { display: inline-block; margin-top: .25rem; padding: .25rem 0; }
address { margin-top: .25rem; font-style: normal; }
table { width: 100%; margin-top: .5rem; border-collapse: collapse; }
th, td { padding: .375rem 0; font-weight: 400; text-align: start; vertical-align: top; }
td { padding-inline-start: 1rem; font-variant-numeric: tabular-nums; text-align: end; white-space: nowrap; }
tbody tr:last-child > * { padding-bottom: .75rem; }
tbody + tbody tr:first-child > *, tfoot tr > * { padding-top: .75rem; border-top: 1px solid var(--line); }
tfoot tr > * { padding-bottom: 0; font-size: 1.125rem; font-weight: 650; }
tfoot small { font-weight: 400; }
footer { display: grid; gap: .875rem; padding: 1.5rem clamp(1rem, 5vw, 1.5rem) 0; font-size: .875rem; }
footer h2 { color: var(--text); font-size: inherit; }
footer ul { display: flex; flex-wrap: wrap; gap: 0 1.25rem; padding: 0; list-style: none; }
footer a { display: inline-block; padding: .25rem 0; }
footer p { white-space: pre-line; }`;
