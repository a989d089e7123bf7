import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { Merchant } from '../merchants/merchant';
import type { Block, EmailContent } from './content';

function footer({ name, support: { email, phone, url } }: Merchant): string {
  return `${name} · ${[email, phone, url].filter(Boolean).join(' · ')}`;
}

function blockText(block: Block): string {
  if (typeof block === 'string') return block;
  if ('heading' in block) return block.heading;
  if ('lines' in block) return block.lines.join('\n');
  if ('button' in block) return `${block.button}: ${block.url}`;
  if ('link' in block) return `${block.link}: ${block.url}`;
  if ('code' in block) return block.code;
  return [...block.rows, ...(block.total ? [block.total] : [])].map((row) => row.join(': ')).join('\n');
}

export function emailText(merchant: Merchant, { banner, title, blocks }: EmailContent): string {
  return [banner, title, ...blocks.map(blockText), `-- \n${footer(merchant)}`].filter(Boolean).join('\n\n');
}

// Many mail clients drop stylesheets, so every style is inline.
const SPACED = 'margin:0 0 16px';
const MUTED = 'color:#57534e;font-size:14px';
const BODY =
  'margin:0;padding:24px 16px;background:#fff;color:#1c1917;font:16px/1.5 system-ui,Roboto,Arial,sans-serif';
const BUTTON =
  'display:inline-block;padding:12px 20px;border-radius:8px;background:#1c1917;color:#fff;font-weight:600;text-decoration:none';
const RULE = 'border-top:1px solid #d6d3d1';

const row = ([label, value]: [string, string], style = ''): VNode => (
  <tr>
    <td style={`padding:6px 12px 6px 0;${style}`}>{label}</td>
    <td style={`padding:6px 0;text-align:right;vertical-align:top;white-space:nowrap;${style}`}>{value}</td>
  </tr>
);

function blockHtml(block: Block): VNode {
  if (typeof block === 'string') return <p style={SPACED}>{block}</p>;
  if ('heading' in block) return <h2 style="margin:24px 0 4px;font-size:16px">{block.heading}</h2>;
  if ('lines' in block) return <p style={SPACED}>{block.lines.map((line) => [line, <br />])}</p>;
  if ('code' in block)
    return <p style={`${SPACED};font:700 32px monospace;letter-spacing:4px`}>{block.code}</p>;
  if ('url' in block) {
    return (
      <p style={SPACED}>
        <a href={block.url} style={'button' in block ? BUTTON : 'color:inherit'}>
          {'button' in block ? block.button : block.link}
        </a>
      </p>
    );
  }
  return (
    <table style={`${SPACED};width:100%;border-collapse:collapse`}>
      {block.rows.map((each) => row(each))}
      {block.total && row(block.total, `${RULE};font-weight:700`)}
    </table>
  );
}

/** It loads nothing, so opening it tells nobody. */
export function emailHtml(merchant: Merchant, { subject, banner, title, blocks }: EmailContent): string {
  const document = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{subject}</title>
      </head>
      <body style={BODY}>
        <div style="max-width:560px;margin:0 auto;word-break:break-word">
          {banner && (
            <p style={`${SPACED};padding:8px 12px;border-radius:8px;background:#fef3c7`}>{banner}</p>
          )}
          <p style={`margin:0;font-weight:600;${MUTED}`}>{merchant.name}</p>
          <h1 style={`${SPACED};font-size:24px;line-height:1.3`}>{title}</h1>
          {blocks.map(blockHtml)}
          <p style={`margin:24px 0 0;padding-top:16px;${RULE};${MUTED}`}>{footer(merchant)}</p>
        </div>
      </body>
    </html>
  );
  return `<!doctype html>${renderToString(document)}`;
}
