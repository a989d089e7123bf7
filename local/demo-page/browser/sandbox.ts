import type { McpUiResourceCsp } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { Template } from './connection';

/** The page's own `sessionStorage` keeps what widgets store, so that it outlasts a reload. */
const STORAGE_PREFIX = 'widget:';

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

/** A chat host's widgets have storage. This frame has no origin, so the page supplies a replacement. */
function storageScript(): string {
  const stored = Object.entries(sessionStorage).filter(([key]) => key.startsWith(STORAGE_PREFIX));
  return `<script>{
    const items = new Map(${JSON.stringify(stored).replaceAll('<', '\\u003c')});
    for (const area of ['localStorage', 'sessionStorage']) {
      const prefix = '${STORAGE_PREFIX}' + area + ':';
      const getItem = (key) => items.get(prefix + key) ?? null;
      const setItem = (key, value) => parent.postMessage({ stored: items.set(prefix + key, String(value)) }, '*');
      Object.defineProperty(window, area, { value: { getItem, setItem } });
    }
  }</script>`;
}

/** Keeps what the widget in `view` stores, until the signal aborts. */
export function keepStorage(view: Window, signal: AbortSignal): void {
  function keep({ source, data }: MessageEvent<{ stored?: Map<string, string> } | undefined>): void {
    if (source === view) data?.stored?.forEach((value, key) => sessionStorage.setItem(key, value));
  }
  addEventListener('message', keep, { signal });
}

/** The widget's HTML, behind the CSP that it declares. */
export function sandboxDocument({ html, csp = {} }: Template): string {
  const meta = Object.assign(document.createElement('meta'), {
    httpEquiv: 'Content-Security-Policy',
    content: policy(csp),
  });
  return meta.outerHTML + storageScript() + html;
}
