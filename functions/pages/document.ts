import { createHash } from 'node:crypto';
import type { HttpResponse } from '../platform/http';
import { html, type Markup } from './html';
import { WATCH_SCRIPT } from './poll-script';
import { STYLE } from './style';

const hashSource = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

const POLICY = [
  "default-src 'none'",
  `style-src ${hashSource(STYLE)}`,
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];
const WATCH_POLICY = [`script-src ${hashSource(WATCH_SCRIPT)}`, "connect-src 'self'"];

/** A URL's host may hold ";" or ",", which would end the directive. */
function imagePolicy(logoUrl: string | undefined): string {
  const origin = logoUrl && new URL(logoUrl).origin;
  return origin && /^[\w.:/-]+$/.test(origin) ? `img-src data: ${origin}` : 'img-src data:';
}

interface Page {
  title: string;
  body: Markup;
  logoUrl?: string;
  isWatched?: boolean;
}

const PRIVATE_HEADERS = {
  'cache-control': 'no-store',
  'referrer-policy': 'no-referrer',
  'x-robots-tag': 'noindex, nofollow',
};

export const redirectResponse = (location: string): HttpResponse => ({
  statusCode: 303,
  headers: { ...PRIVATE_HEADERS, location },
  body: '',
});

/** An order's address is all that guards it, so no page may be cached, framed, indexed or named as a referrer. */
export function pageResponse(statusCode: number, { title, body, logoUrl, isWatched }: Page): HttpResponse {
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}</title>
        <link rel="icon" href="data:," />
        ${{ markup: `<style>${STYLE}</style>` }}
      </head>
      <body>
        ${body} ${isWatched && { markup: `<script>${WATCH_SCRIPT}</script>` }}
      </body>
    </html>`;
  return {
    statusCode,
    headers: {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': [...POLICY, imagePolicy(logoUrl), ...(isWatched ? WATCH_POLICY : [])].join(
        '; ',
      ),
      ...PRIVATE_HEADERS,
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
    },
    body: page.markup,
  };
}
