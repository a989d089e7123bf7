import { pay, settle } from './actions';
import type { Context } from './context';
import { rupeeNumber } from './formats';
import { isFullyPaid, isPayable, type Link } from './ledger';
import { signedFields } from './webhooks';

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { margin: 0; padding: 1rem; background: light-dark(#f3f5f4, #141917); color: light-dark(#17211d, #eef2f0); }
main { max-width: 24rem; margin: 6vh auto; padding: 1.5rem; border-radius: 1rem; overflow-wrap: anywhere;
  background: light-dark(#fff, #202825); box-shadow: 0 2px 16px #0002; }
h1 { margin: 0 0 .75rem; font-size: 1.25rem; }
.notice { padding: .75rem; border-radius: .5rem; background: #fff3cd; color: #533f03; }
.amount { margin: 1rem 0 0; font-size: 2.25rem; font-weight: 700; }
form { display: grid; gap: .625rem; margin-top: 1.25rem; }
button { min-height: 3rem; border: 1px solid #74807b; border-radius: .625rem; background: none; color: inherit;
  font: inherit; font-weight: 600; cursor: pointer; }
button:first-of-type { border-color: #0b6b4b; background: #0b6b4b; color: #fff; }
button:focus-visible { outline: 3px solid #3b82f6; outline-offset: 2px; }`;

const CHOICES = `<form method="post">
<button name="outcome" value="success">Pay</button>
<button name="outcome" value="failure">Fail the payment</button>
<button name="outcome" value="pending">Leave it pending</button>
</form>`;

const RESULTS = {
  success: 'The payment succeeded. You can close this page.',
  failure: 'The payment failed. The link can be paid again.',
  pending: 'The payment is pending at the bank. You can close this page.',
};

const escape = (text: string): string =>
  text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const say = (text: string): string => `<p role="status"><strong>${text}</strong></p>`;

function summary({ totalAmount, currency, description, invoiceNumber }: Link): string {
  const format = new Intl.NumberFormat('en-IN', { style: 'currency', currency, maximumFractionDigits: 3 });
  return `<p class="amount">${format.format(rupeeNumber(totalAmount))}</p>
<p>${escape(description)}<br>Invoice ${invoiceNumber}</p>`;
}

function page(status: number, content: string): Response {
  const html = `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>PayU simulator</title><link rel="icon" href="data:,"><style>${STYLE}</style></head>
<body><main><h1>PayU simulator</h1>
<p class="notice">This is a simulator, not PayU. No money moves.</p>
${content}</main></body></html>`;
  return new Response(html, {
    status,
    headers: { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' },
  });
}

function whyClosed(link: Link): string {
  if (isFullyPaid(link)) return 'This link has already been paid.';
  return link.active ? 'This link has expired.' : 'This link was cancelled.';
}

function postBack(target: string, fields: Record<string, string>): string {
  const inputs = Object.entries(fields).map(
    ([name, value]) => `<input type="hidden" name="${name}" value="${escape(value)}">`,
  );
  return `<form method="post" action="${escape(target)}">${inputs.join('')}<button>Back to the seller</button></form>
<script>document.forms[0].submit()</script>`;
}

/** The hosted page behind a `paymentLink`. */
export async function servePage(context: Context, request: Request, id: string): Promise<Response> {
  const form = new URLSearchParams(await request.text());
  const link = context.ledger.links.find((candidate) => candidate.id === id);
  if (!link) return page(404, say('There is no such payment link.'));
  const isPaying = request.method === 'POST';
  if (!isPayable(link, context.clock.now()))
    return page(isPaying ? 409 : 200, summary(link) + say(whyClosed(link)));
  // PayU starts an attempt as soon as its page is reached, and the pay button carries that attempt on.
  const opened = link.attempts.find(({ state }) => state === 'initiated');
  if (!isPaying) {
    if (!opened) await pay(context, link, { outcome: 'initiated' });
    return page(200, summary(link) + CHOICES);
  }

  const outcome = form.get('outcome');
  if (outcome !== 'success' && outcome !== 'failure' && outcome !== 'pending') {
    return page(400, summary(link) + say('Choose an outcome: success, failure or pending.') + CHOICES);
  }
  const notify = (form.get('notify') ?? new URL(request.url).searchParams.get('notify')) !== '0';
  const attempt = await (opened
    ? settle(context, opened.payuId, { outcome, notify })
    : pay(context, link, { outcome, notify }));

  const target = outcome === 'failure' ? link.failureUrl : link.successUrl;
  const result = summary(link) + say(RESULTS[outcome]);
  if (!target || context.switches.redirect === 'none') return page(200, result);
  if (context.switches.redirect === 'get') return Response.redirect(target, 303);
  return page(200, result + postBack(target, await signedFields(context, { link, attempt })));
}
