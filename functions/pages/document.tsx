import type { ComponentChildren } from 'preact';
import type { Merchant } from '../merchants/merchant';
import { type HtmlPage, htmlResponse, originSource, PRIVATE_HEADERS } from '../platform/html-page';
import type { HttpResponse } from '../platform/http';
import { type Notice, NoticeView } from './notices';
import { SellerFooter, SellerHeader } from './seller';
import { STYLE } from './style';

interface BuyerPage extends Pick<HtmlPage, 'title' | 'script' | 'allow'> {
  merchant?: Merchant;
  main: ComponentChildren;
}

export function buyerPage(statusCode: number, page: BuyerPage): HttpResponse {
  const { merchant, title, main, script, allow } = page;
  return htmlResponse(statusCode, {
    title: merchant ? `${title} · ${merchant.name}` : title,
    body: (
      <>
        {merchant && <SellerHeader merchant={merchant} />}
        <main>{main}</main>
        {merchant && <SellerFooter merchant={merchant} />}
      </>
    ),
    style: STYLE,
    script,
    allow: {
      'form-action': ["'self'"],
      ...allow,
      'img-src': [...new Set([...originSource(merchant?.logoUrl), ...(allow?.['img-src'] ?? [])])],
    },
  });
}

interface NoticeExtras {
  merchant?: Merchant;
  button?: { href: string; label: string };
  below?: ComponentChildren;
}

/** For when there is no order to show. */
export function noticePage(
  statusCode: number,
  notice: Notice,
  { merchant, button, below }: NoticeExtras = {},
): HttpResponse {
  const main = (
    <>
      <section class="state">
        <NoticeView {...notice} />
        {button && (
          <a class="button" href={button.href}>
            {button.label}
          </a>
        )}
      </section>
      {below}
    </>
  );
  return buyerPage(statusCode, { merchant, title: notice.heading, main });
}

export const redirectResponse = (location: string): HttpResponse => ({
  statusCode: 303,
  headers: { ...PRIVATE_HEADERS, location },
  body: '',
});
