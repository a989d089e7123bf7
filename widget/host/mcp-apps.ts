import type { Channel, HostContext, News } from './channel';

interface Message {
  jsonrpc?: string;
  id?: number | string;
  method?: string;
  params?: Record<string, unknown>;
  result?: unknown;
  error?: unknown;
}

interface Greeting {
  hostContext?: HostContext;
  hostCapabilities?: { openLinks?: object; serverTools?: object };
}

export interface AppsChannel extends Channel {
  updateModelContext(text: string): Promise<unknown>;
}

const post = (message: Message): void => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');

function newsIn({ method, params = {} }: Message): News | undefined {
  if (method === 'ui/notifications/tool-input') return { input: params.arguments as News['input'] };
  if (method === 'ui/notifications/tool-result') return { result: params };
  if (method === 'ui/notifications/host-context-changed') return { context: params };
  if (method === 'ui/notifications/tool-cancelled') return { result: {} };
  return undefined;
}

/** MCP Apps' JSON-RPC over postMessage. Never resolves under a host that does not speak it. */
export async function connectMcpApps(onNews: (news: News) => void): Promise<AppsChannel> {
  const waiting = new Map<Message['id'], (reply: Message) => void>();
  let lastId = 0;

  const request = <Result>(method: string, params: Message['params']): Promise<Result> =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      waiting.set(id, ({ result, error }) => (error ? reject(new Error(method)) : resolve(result as Result)));
      post({ id, method, params });
    });

  addEventListener('message', ({ source, data }: MessageEvent<Message | undefined>) => {
    if (source !== parent || data?.jsonrpc !== '2.0') return;
    const { id, method } = data;
    if (!method) {
      waiting.get(id)?.(data);
      waiting.delete(id);
    } else if (id === undefined) onNews(newsIn(data) ?? {});
    else if (method === 'ping' || method === 'ui/resource-teardown') post({ id, result: {} });
    else post({ id, error: { code: -32601, message: 'Method not found' } });
  });

  const { hostContext, hostCapabilities: can } = await request<Greeting>('ui/initialize', {
    appInfo: { name: 'chatshop', version: '1' },
    appCapabilities: { availableDisplayModes: ['inline', 'fullscreen'] },
    protocolVersion: '2026-01-26',
  });
  onNews({ context: hostContext, isHostLimited: !window.openai && !(can?.openLinks && can.serverTools) });
  post({ method: 'ui/notifications/initialized' });

  return {
    callTool: (name, args) => request('tools/call', { name, arguments: args }),
    async openLink(url) {
      const { isError } = await request<{ isError?: boolean }>('ui/open-link', { url });
      if (isError) throw new Error('The host did not open the link.');
    },
    sendMessage: (text) => request('ui/message', { role: 'user', content: [{ type: 'text', text }] }),
    requestMode: (mode) => request('ui/request-display-mode', { mode }),
    reportHeight: (height) => post({ method: 'ui/notifications/size-changed', params: { height } }),
    updateModelContext: (text) => request('ui/update-model-context', { content: [{ type: 'text', text }] }),
  };
}
