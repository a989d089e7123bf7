// Two small hosts for the widget: ext-apps' AppBridge, and one that offers only `window.openai`.
// ChatGPT offers both at once.
import { createServer } from 'node:http';
import { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { Browser } from 'playwright-core';
import { close, listen } from '../../local/http';
import type { TestClient } from '../support/stack';

export type HostKind = 'AppBridge' | 'window.openai' | 'both';

export interface ChatOptions {
  kind?: HostKind;
  width?: number;
  /** Strips `_meta` from every result. */
  dropMeta?: boolean;
  /** Leaves out `allow-same-origin`, which denies the widget its storage. */
  noStorage?: boolean;
  refuseLinks?: boolean;
  /** What an AppBridge host says that it can do. */
  capabilities?: object;
  /** Sent with the widget's own tool calls. */
  widgetMeta?: Record<string, unknown>;
  hostContext?: object;
  /** Names the conversation in every call, the model's and the widget's. */
  session?: string;
  /** Another widget's chat, whose browser profile, origin and model this one shares. */
  beside?: { shared };
}

const HOST_PAGE = `<!doctype html><html lang="en"><title>Chat</title><link rel="icon" href="data:,">
<style>body { margin: 0 } iframe { display: block; width: 100%; height: 300px; border: 0 }</style>
<script>addEventListener('message', ({ source, data }) => source === frames[0] && fromWidget(data))</script>`;

const openaiScript = (globals: object) => `<script>
window.openai = ${JSON.stringify(globals).replaceAll('<', '\\u003c')};
for (const name of ['callTool', 'openExternal', 'sendFollowUpMessage', 'requestDisplayMode', 'setWidgetState', 'notifyIntrinsicHeight'])
  openai[name] = (...args) => fromWidget({ openai: name, args });
</script>`;

/** The policy that the MCP Apps specification has a host build from a resource's declaration. */
function policyFor({ resourceDomains, connectDomains }) {
  return [
    "default-src 'none'",
    "script-src 'unsafe-inline'",
    "style-src 'unsafe-inline'",
    `img-src ${resourceDomains.join(' ') || "'none'"}`,
    `connect-src ${connectDomains.join(' ') || "'none'"}`,
  ].join('; ');
}

/** A browser profile, and the origin that a host serves its widgets from. */
async function openProfile(browser: Browser, csp, width: number) {
  const documents = new Map<string, () => string>();
  const hostServer = createServer((_, response) =>
    response.setHeader('content-type', 'text/html').end(HOST_PAGE),
  );
  const sandboxServer = createServer(({ url }, response) => {
    response.setHeader('content-type', 'text/html').setHeader('content-security-policy', policyFor(csp));
    response.end(documents.get(url)?.());
  });
  const [hostUrl, sandboxOrigin] = await Promise.all([listen(hostServer, 0), listen(sandboxServer, 0)]);
  const context = await browser.newContext({ viewport: { width, height: 740 }, reducedMotion: 'reduce' });
  context.setDefaultTimeout(20_000);
  await context.route(
    ({ hostname }) => !['127.0.0.1', 'localhost'].includes(hostname),
    (route) => route.abort(),
  );
  await context.clock.install();
  return {
    context,
    hostUrl,
    contexts: [],
    serve(document: () => string) {
      const path = `/${documents.size}`;
      documents.set(path, document);
      return new URL(path, sandboxOrigin).href;
    },
    async close() {
      await context.close();
      await Promise.all([close(hostServer), close(sandboxServer)]);
    },
  };
}

export type Chat = Awaited<ReturnType<typeof openChat>>;

export async function openChat(browser: Browser, client: TestClient, options: ChatOptions = {}) {
  const theme = 'light';
  const { kind = 'AppBridge', width = 360 } = options;
  const uri = client.tools[0]._meta.ui.resourceUri;
  const [resource] = (await client.readResource({ uri })).contents;

  /** Everything that the widget sent to the host, in order. */
  const sent = [];
  const calls = [];
  const links = [];
  const messages = [];
  const errors = [];
  const requests = [];
  let globals = {};
  let framesMade = 0;
  let callsInFlight = 0;
  let answers = 0;
  let receive = (_message) => undefined;
  /** Lets a test lose or alter the answer to one of the widget's calls. */
  let intercept = (_name, result) => result;

  const shared = options.beside?.shared ?? (await openProfile(browser, resource._meta.ui.csp, width));
  const { context, hostUrl, contexts } = shared;
  const sandboxUrl = shared.serve(() =>
    kind === 'AppBridge'
      ? resource.text
      : resource.text.replace('<body>', () => `<body>${openaiScript(globals)}`),
  );
  const sessionMeta = options.session ? { 'openai/session': options.session } : undefined;
  const page = await context.newPage();
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (line) => line.type() === 'error' && errors.push(line.text()));
  page.on('request', (request) => request.isNavigationRequest() || requests.push(request));
  const frame = () => page.frames()[1];
  // The page may be closing, or the frame gone.
  const quietly = (work) => work.catch(() => undefined);

  const delivered = ({ _meta, ...result }) => (options.dropMeta ? result : { ...result, _meta });
  async function callTool(name, args) {
    const { fromWidget, ...ownArgs } = args;
    calls.push({ name, args: ownArgs });
    callsInFlight++;
    const result = await client
      .call(name, args, options.widgetMeta ?? sessionMeta)
      .finally(() => (callsInFlight--, answers++));
    // As ChatGPT does: the call fails, and only the text gets through.
    if (result.isError) throw new Error(`Error calling MCP tool: ${result.content[0].text}`);
    return intercept(name, delivered(result));
  }
  const resize = (height) =>
    quietly(page.evaluate((px) => void (document.querySelector('iframe').style.height = `${px}px`), height));
  function setGlobals(change) {
    globals = { ...globals, ...change };
    return frame().evaluate((changed) => {
      Object.assign(window.openai, changed);
      dispatchEvent(new CustomEvent('openai:set_globals', { detail: { globals: changed } }));
    }, change);
  }

  const openaiMethods = {
    callTool,
    openExternal: ({ href }) => void links.push(href),
    sendFollowUpMessage: ({ prompt }) => void messages.push(prompt),
    requestDisplayMode: ({ mode }) => setGlobals({ displayMode: mode }).then(() => ({ mode })),
    setWidgetState(widgetState) {
      globals = { ...globals, widgetState };
      contexts.push(widgetState.modelContent);
    },
    notifyIntrinsicHeight: resize,
  };
  await page.exposeFunction('fromWidget', (message) => {
    sent.push(message);
    return message.openai ? openaiMethods[message.openai](...message.args) : receive(message);
  });
  await page.goto(hostUrl);

  /** The bridge runs here, in Node, and the host page relays its messages. */
  async function connectBridge() {
    const hostContext = {
      theme,
      displayMode: 'inline',
      availableDisplayModes: ['inline', 'fullscreen'],
      ...options.hostContext,
    };
    const bridge = new AppBridge(
      null,
      { name: 'test-host', version: '1' },
      options.capabilities ?? { serverTools: {}, openLinks: {} },
      { hostContext },
    );
    bridge.oncalltool = ({ name, arguments: args }) => callTool(name, args);
    bridge.onopenlink = async ({ url }) => (links.push(url), { isError: options.refuseLinks });
    bridge.onmessage = async ({ content }) => (messages.push(content[0].text), {});
    bridge.onupdatemodelcontext = async ({ content }) => (contexts.push(content[0].text), {});
    bridge.onrequestdisplaymode = async ({ mode }) => ({ mode });
    bridge.onsizechange = ({ height }) => void resize(height);
    bridge.onerror = (error) => errors.push(error.message);
    const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
    const ownFrame = ++framesMade;
    const transport = {
      start: async () => undefined,
      close: async () => undefined,
      // A late answer must not reach the next frame, which uses the same request ids.
      send: async (message) =>
        ownFrame === framesMade &&
        quietly(page.evaluate((data) => frames[0].postMessage(data, '*'), message)),
    };
    await bridge.connect(transport);
    receive = (message) => transport.onmessage(message);
    return { bridge, initialized };
  }

  let shown;
  /** Puts a new frame in place of the last. Resolves to a function that hands it the result. */
  async function mount({ late = false } = {}) {
    const { args, result } = shown;
    const toolGlobals = {
      toolInput: args,
      toolOutput: result.structuredContent,
      toolResponseMetadata: result._meta ?? null,
    };
    globals = { ...globals, theme, displayMode: 'inline', ...(!late && toolGlobals) };
    await page.evaluate(() => document.querySelector('iframe')?.remove());
    const apps = kind === 'window.openai' ? undefined : await connectBridge();
    await page.evaluate(
      ([src, sandbox]) =>
        new Promise((onload) => {
          const iframe = Object.assign(document.createElement('iframe'), { src, title: 'Shop', onload });
          iframe.setAttribute('sandbox', sandbox);
          document.body.append(iframe);
        }).then(() => undefined),
      [sandboxUrl, options.noStorage ? 'allow-scripts' : 'allow-scripts allow-same-origin'],
    );
    await apps?.initialized;
    async function deliver() {
      if (!apps) return setGlobals(toolGlobals);
      await apps.bridge.sendToolInput({ arguments: args });
      await apps.bridge.sendToolResult(result);
    }
    if (apps && !late) await deliver();
    shown.setTheme = (next) =>
      apps ? apps.bridge.sendHostContextChange({ theme: next }) : setGlobals({ theme: next });
    return deliver;
  }

  const widget = page.frameLocator('iframe');
  return {
    shared,
    page,
    widget,
    frame,
    client,
    sent,
    calls,
    links,
    messages,
    contexts,
    errors,
    requests,
    /** The model calls a tool, and the host shows the widget for its result. */
    async modelCalls(name, args = {}, { meta = sessionMeta, late = false } = {}) {
      if (!client.tools.find((tool) => tool.name === name)._meta.ui.resourceUri)
        throw new Error(`${name} has no template, so a host shows no widget for it.`);
      shown = { args, result: delivered(await client.call(name, args, meta)) };
      globals = {};
      const deliver = await mount({ late });
      return { ...shown.result.structuredContent, deliver };
    },
    remount: () => mount(),
    /** The buyer comes back to the chat from another tab or app. */
    returns: () =>
      frame().evaluate(() => void document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))),
    /** Lets the widget's short delays pass, and its calls end. */
    async settles() {
      for (let seen = -1; callsInFlight > 0 || seen !== calls.length + answers;) {
        seen = calls.length + answers;
        if (callsInFlight === 0) await page.clock.fastForward(900);
        // An answer and the call that it leads to each cross the browser's processes, however busy they are.
        for (let crossing = 0; crossing < 3; crossing++) {
          await new Promise((resolve) => setTimeout(resolve, 40));
          await page.evaluate(() => undefined);
          await frame().evaluate(() => undefined);
        }
      }
    },
    async setTheme(next) {
      await shown.setTheme(next);
      await widget.locator(`html[data-theme=${next}]`).waitFor();
    },
    intercept: (by) => void (intercept = by),
    button: (name) => widget.getByRole('button', { name, exact: typeof name === 'string' }),
    tap: (name) =>
      widget
        .getByRole('button', { name, exact: typeof name === 'string' })
        .first()
        .click(),
    sees: (text) => widget.getByText(text).first().waitFor(),
    async fill(fields) {
      for (const [label, value] of Object.entries(fields)) {
        const control = widget.getByLabel(label);
        await (label === 'State' ? control.selectOption(value) : control.fill(value));
      }
    },
    close: async () => void (options.beside || (await shared.close())),
  };
}
