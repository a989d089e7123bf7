import type {
  ToolData,
  ToolFailure,
  ToolInput,
  ToolMeta,
  ToolName,
  WidgetFlag,
} from '../../functions/mcp/widget-contract';
import type { Channel, DisplayMode, News, ToolResult } from './channel';
import { type AppsChannel, connectMcpApps } from './mcp-apps';
import { connectOpenai } from './openai';

/** Longer than the server lets any call run. */
const CALL_TIMEOUT_MS = 40_000;
const WIDGET_FLAG: WidgetFlag = { fromWidget: true };

export type Reply<Name extends ToolName> =
  | { data: ToolData<Name>; meta?: Partial<ToolMeta<Name>>; failure?: undefined }
  | { data?: undefined; meta?: undefined; failure: ToolFailure };

/** No method rejects: a host may refuse or lose anything. */
export interface Host {
  call<Name extends ToolName>(name: Name, args: ToolInput<Name>): Promise<Reply<Name>>;
  /** Resolves to whether the host opened it. */
  openLink(url: string): Promise<boolean>;
  sendMessage(text: string): void;
  requestMode(mode: DisplayMode): void;
  /** Tells the model `text`. ChatGPT also keeps `snapshot`, and gives it back after a remount. */
  share(text: string, snapshot: unknown): void;
  sharedSnapshot(): unknown;
}

const ignore = (): undefined => undefined;

export function failureIn({ isError, structuredContent: data }: ToolResult): ToolFailure | undefined {
  // A schema's message starts with the argument's name, which means nothing to a buyer.
  if (data?.ok === false)
    return {
      ...data,
      message: String(data.message).replace(/^"[\w.]+"(?= must| is (not valid|required))/, 'This'),
    } as ToolFailure;
  if (data && !isError) return undefined;
  return { ok: false, errorCode: 'INTERNAL_ERROR', message: 'The shop did not answer, so please try again.' };
}

/** Tools go through MCP Apps once it answers. Everything else prefers `window.openai`, where it exists. */
export function connectHost(onNews: (news: News) => void): Host {
  const openai = connectOpenai(onNews);
  const connecting = connectMcpApps(onNews);
  let apps: AppsChannel | undefined;
  const preferred = async (first?: Channel): Promise<Channel> => first ?? openai ?? connecting;

  const reportHeight = (): void => (apps ?? openai)?.reportHeight(Math.ceil(document.body.offsetHeight));
  new ResizeObserver(reportHeight).observe(document.body);
  connecting.then((channel) => {
    apps = channel;
    reportHeight();
  }, ignore);

  return {
    async call<Name extends ToolName>(name: Name, args: ToolInput<Name>) {
      // Through JSON, since postMessage would carry an undefined argument that a host may refuse.
      const plain = JSON.parse(JSON.stringify({ ...args, ...WIDGET_FLAG })) as object;
      const result =
        (await Promise.race([
          preferred(apps).then((channel) => channel.callTool(name, plain)),
          new Promise<undefined>((resolve) => setTimeout(resolve, CALL_TIMEOUT_MS)),
        ]).catch(ignore)) ?? {};
      const failure = failureIn(result);
      return (failure ? { failure } : { data: result.structuredContent, meta: result._meta }) as Reply<Name>;
    },
    openLink: (url) =>
      preferred()
        .then((channel) => channel.openLink(url))
        .then(
          () => true,
          () => false,
        ),
    sendMessage(text) {
      preferred()
        .then((channel) => channel.sendMessage(text))
        .catch(ignore);
    },
    requestMode(mode) {
      preferred()
        .then((channel) => channel.requestMode(mode))
        .then((granted) => onNews({ context: { displayMode: granted?.mode } }), ignore);
    },
    share(modelContent, privateContent) {
      Promise.resolve(window.openai?.setWidgetState({ modelContent, privateContent })).catch(ignore);
      apps?.updateModelContext(modelContent).catch(ignore);
    },
    sharedSnapshot: () => window.openai?.widgetState?.privateContent,
  };
}
