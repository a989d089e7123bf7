import {
  AppBridge,
  type McpUiHostContext,
  type McpUiStyles,
  PostMessageTransport,
} from '@modelcontextprotocol/ext-apps/app-bridge';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Arguments, type Connection, HOST_INFO, type Template } from './connection';
import { keepStorage, sandboxDocument } from './sandbox';
import { type Entry, textOf } from './transcript';

export type Theme = 'light' | 'dark';

/** A tool call, and the widget that shows it. */
export interface WidgetCall {
  connection: Connection;
  template: Template;
  args: Arguments;
  result: CallToolResult;
}

interface Props {
  widgetCall: WidgetCall;
  theme: Theme;
  isFullscreen: boolean;
  setFullscreen(isFullscreen: boolean): void;
  tellModel(entry: Entry): void;
}

const STYLE_VARIABLES = {
  '--color-background-primary': 'light-dark(#fff, #211f1d)',
  '--color-background-secondary': 'light-dark(#f5f4f0, #2d2a27)',
} as McpUiStyles;

const CAPABILITIES = {
  serverTools: {},
  openLinks: {},
  message: { text: {} },
  updateModelContext: { text: {}, structuredContent: {} },
};

/** Hosts one widget for as long as it is mounted. Give each `widgetCall` its own key. */
export function WidgetFrame({
  widgetCall,
  theme,
  isFullscreen,
  setFullscreen,
  tellModel,
}: Props): JSX.Element {
  const frame = useRef<HTMLIFrameElement>(null);
  const [source] = useState(() => sandboxDocument(widgetCall.template));
  const [height, setHeight] = useState<number>();
  const [openedUrl, setOpenedUrl] = useState<string>();
  const hostContext: McpUiHostContext = {
    theme,
    displayMode: isFullscreen ? 'fullscreen' : 'inline',
    availableDisplayModes: ['inline', 'fullscreen'],
    locale: navigator.language,
    platform: 'web',
    styles: { variables: STYLE_VARIABLES },
  };
  // With no client of its own, the bridge forwards nothing unchecked.
  const [bridge] = useState(() => new AppBridge(null, HOST_INFO, CAPABILITIES, { hostContext }));

  useLayoutEffect(() => {
    const { connection, args, result } = widgetCall;
    const view = frame.current?.contentWindow;
    if (!view) return undefined;
    const unmounted = new AbortController();
    keepStorage(view, unmounted.signal);
    bridge.oninitialized = () =>
      void bridge.sendToolInput({ arguments: args }).then(() => bridge.sendToolResult(result));
    bridge.onsizechange = (size) => setHeight(size.height);
    bridge.oncalltool = (call) => connection.call('app', call.name, call.arguments);
    bridge.onrequestdisplaymode = async ({ mode }) => {
      setFullscreen(mode === 'fullscreen');
      return { mode: mode === 'fullscreen' ? mode : 'inline' };
    };
    bridge.onupdatemodelcontext = async ({ content, structuredContent }) => {
      tellModel({ kind: 'context', text: textOf(content), structuredContent });
      return {};
    };
    bridge.onmessage = async ({ content }) => {
      tellModel({ kind: 'message', text: textOf(content) });
      return {};
    };
    bridge.onopenlink = async ({ url }) => {
      if (!/^(https?|mailto|tel):/.test(url)) return { isError: true };
      window.open(url, '_blank', 'noopener,noreferrer');
      // A blocked pop-up cannot be detected, so the link is offered until another tab comes to the front.
      setOpenedUrl(url);
      document.addEventListener('visibilitychange', () => setOpenedUrl(undefined), { once: true });
      return {};
    };
    void bridge.connect(new PostMessageTransport(view, view));
    return () => {
      unmounted.abort();
      setFullscreen(false);
      void bridge.close();
    };
  }, []);

  useEffect(() => bridge.setHostContext(hostContext), [theme, isFullscreen]);

  function leaveFullscreen(): void {
    setFullscreen(false);
    frame.current?.focus();
  }

  return (
    <div class={isFullscreen ? 'stage fullscreen' : 'stage'}>
      {isFullscreen && (
        <button class="leave" onClick={leaveFullscreen}>
          Back to the chat
        </button>
      )}
      <iframe
        ref={frame}
        title="Shop widget"
        sandbox="allow-scripts"
        srcdoc={source}
        style={isFullscreen || !height ? {} : { height: `${height}px` }}
      />
      {openedUrl && (
        <p class="hint opened">
          No new tab?{' '}
          <a href={openedUrl} target="_blank" rel="noreferrer">
            Open the link yourself
          </a>
          .
        </p>
      )}
    </div>
  );
}
