import { load } from 'cheerio';
import { BUYER } from './shopper';

const squeeze = (text: string) => text.replace(/\s+/g, ' ').trim();

/** `submitBuyerDetails`'s arguments as the page's inputs. */
export const asFields = ({ address, ...contact } = BUYER) => ({ ...contact, ...address });

/** A browser with no scripts and its own cookies. It follows redirects, but stops at PayU's door. */
export function plainBrowser({ blocksCookies = false } = {}) {
  let cookie = '';

  async function request(url: URL, body?: URLSearchParams) {
    const headers = { cookie, ...(body && { origin: url.origin }) };
    const reply = await fetch(url, { method: body ? 'POST' : 'GET', body, headers, redirect: 'manual' });
    if (!blocksCookies) cookie = reply.headers.get('set-cookie')?.split(';')[0] ?? cookie;
    const html = await reply.text();
    const next = reply.headers.has('location') ? new URL(reply.headers.get('location'), url) : undefined;
    if (next && /^\/(checkout|pay|orders)\//.test(next.pathname)) return request(next);

    const $ = load(html);
    const values = Object.fromEntries(
      $('form')
        .serializeArray()
        .map(({ name, value }) => [name, value]),
    );
    const errors = $('.error, [role=alert]')
      .toArray()
      .map((element) => [
        $(element)
          .attr('id')
          ?.replace(/-error$/, '') ?? 'page',
        squeeze($(element).text()),
      ]);
    return {
      url: url.href,
      status: reply.status,
      headers: reply.headers,
      html,
      heading: $('h1').text(),
      text: squeeze($('main').text()),
      values,
      /** By input name, with `page` for the message at the top. */
      errors: Object.fromEntries(errors),
      /** In minor units, of a currency with two decimals. */
      total: Math.round(
        parseFloat(
          $('tfoot td')
            .text()
            .replace(/[^\d.]/g, ''),
        ) * 100,
      ),
      /** Set if the answer was a redirect to PayU. */
      paymentLink: next?.href,
      /** Fills in these inputs, and presses the button whose label starts so. */
      press(label: string, fields = {}) {
        const button = $('button').filter((_, each) => squeeze($(each).text()).startsWith(label));
        if (button.length !== 1) throw new Error(`No button "${label}" on: ${squeeze($('main').text())}`);
        const name = button.attr('name');
        const posted = Object.entries({
          ...values,
          ...fields,
          ...(name && { [name]: button.attr('value') }),
        });
        const body = new URLSearchParams(posted.filter(([, value]) => value !== undefined));
        return request(new URL(button.closest('form').attr('action'), url), body);
      },
    };
  }

  return { open: (url: string) => request(new URL(url)), cookie: () => cookie };
}

/** The page that has the Pay button, or the one whose `errors` say why there is none. */
export async function reviewOnPage(
  checkoutUrl: string,
  { buyer = BUYER, discountCode, fulfillmentOptionId } = {},
) {
  const form = await plainBrowser().open(checkoutUrl);
  const page = await form.press('Continue', { ...asFields(buyer), ...(discountCode && { discountCode }) });
  const canChoose = fulfillmentOptionId && page.values.fulfillmentOptionId;
  return canChoose ? page.press('Update', { fulfillmentOptionId }) : page;
}

/** Fills in the page and presses Pay. The link is left unpaid. */
export async function linkOnPage(checkoutUrl: string, choices = {}) {
  const review = await reviewOnPage(checkoutUrl, choices);
  const { paymentLink, errors } = await review.press('Pay');
  if (!paymentLink) throw new Error(`No link was made: ${JSON.stringify(errors)}`);
  return { paymentLink, total: review.total, review };
}

/** Pays on the simulator's page. */
export async function payAtPayu(paymentLink: string, fields = {}) {
  const body = new URLSearchParams({ outcome: 'success', ...fields });
  await (await fetch(paymentLink, { method: 'POST', body, redirect: 'manual' })).text();
}
