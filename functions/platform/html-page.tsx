import { hash } from 'node:crypto';
import type { ComponentChildren } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { HttpResponse } from './http';

export interface HtmlPage {
  title: string;
  body: ComponentChildren;
  /** The page's one stylesheet and one script. The policy allows these and no other. */
  style: string;
  script?: string;
  /** Sources for the Content-Security-Policy's other directives, such as `{ 'form-action': ["'self'"] }`. */
  allow?: Partial<Record<'img-src' | 'form-action' | 'connect-src', string[]>>;
}

/** A page's address may be all that guards it, so none is cached, indexed or named to another site. */
export const PRIVATE_HEADERS = {
  'cache-control': 'no-store',
  // With `no-referrer`, a browser would post our own forms with `Origin: null`.
  'referrer-policy': 'same-origin',
  'x-robots-tag': 'noindex, nofollow',
};

const hashSource = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;

/** A URL's origin as a source in the policy. None if its host holds ";" or ",", which would end the directive. */
export function originSource(url: string | undefined): string[] {
  const origin = url && URL.canParse(url) && new URL(url).origin;
  return origin && /^https?:[\w.:/-]+$/.test(origin) ? [origin] : [];
}

function securityPolicy({ style, script, allow }: HtmlPage): string {
  const directives = {
    'default-src': ["'none'"],
    'style-src': [hashSource(style)],
    ...(script && { 'script-src': [hashSource(script)] }),
    'base-uri': ["'none'"],
    'form-action': ["'none'"],
    'frame-ancestors': ["'none'"],
    ...allow,
    'img-src': ['data:', ...(allow?.['img-src'] ?? [])],
  };
  return Object.entries(directives)
    .map(([name, sources]) => `${name} ${sources.join(' ')}`)
    .join('; ');
}

export function htmlResponse(statusCode: number, page: HtmlPage): HttpResponse {
  const { title, body, style, script } = page;
  const document = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <link rel="icon" href="data:," />
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>
        {body}
        {script && <script dangerouslySetInnerHTML={{ __html: script }} />}
      </body>
    </html>
  );
  return {
    statusCode,
    headers: {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': securityPolicy(page),
      ...PRIVATE_HEADERS,
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
    },
    body: `<!doctype html>${renderToString(document)}`,
  };
}
