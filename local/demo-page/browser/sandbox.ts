import type { McpUiResourceCsp } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { Template } from './connection';

/** What a conversation's widgets have put in `localStorage`, such as the cart. */
export type WidgetStorage = Map<string, string>;

function policy({ connectDomains = [], resourceDomains = [], frameDomains = [] }: McpUiResourceCsp): string {
  const directives = {
    'default-src': [],
    'script-src': ["'unsafe-inline'", ...resourceDomains],
    'style-src': ["'unsafe-inline'", ...resourceDomains],
    'img-src': ['data:', ...resourceDomains],
    'font-src': resourceDomains,
    'connect-src': connectDomains,
    'frame-src': frameDomains,
    'base-uri': [],
    'form-action': [],
  };
  return Object.entries(directives)
    .map(([name, sources]) => `${name} ${sources.join(' ') || "'none'"}`)
    .join('; ');
}

/** A chat host's widgets have `localStorage`. This frame has no origin, so the page supplies a replacement. */
function storageScript(storage: WidgetStorage): string {
  return `<script>{
    const items = new Map(${JSON.stringify([...storage]).replaceAll('<', '\\u003c')});
    const getItem = (key) => items.get(key) ?? null;
    const setItem = (key, value) => parent.postMessage({ stored: items.set(key, String(value)) }, '*');
    Object.defineProperty(window, 'localStorage', { value: { getItem, setItem } });
  }</script>`;
}

/** Keeps what the widget in `view` stores, until the signal aborts. */
export function keepStorage(view: Window, storage: WidgetStorage, signal: AbortSignal): void {
  function keep({ source, data }: MessageEvent<{ stored?: WidgetStorage } | undefined>): void {
    if (source === view) data?.stored?.forEach((value, key) => storage.set(key, value));
  }
  addEventListener('message', keep, { signal });
}

/** The widget's HTML, behind the CSP that it declares. */
export function sandboxDocument({ html, csp = {} }: Template, storage: WidgetStorage): string {
  const meta = Object.assign(document.createElement('meta'), {
    httpEquiv: 'Content-Security-Policy',
    content: policy(csp),
  });
  return meta.outerHTML + storageScript(storage) + html;
}
