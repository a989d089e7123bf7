import { randomUUID } from 'node:crypto';
import type { Browser } from 'playwright-core';
import { launchBrowser } from '../support/browser';
import { startTestStack, type TestStack } from '../support/stack';
import { type Chat, type ChatOptions, openChat } from './hosts';

/** The two kinds of host. One keeps the widget's storage, and the other only names the conversation. */
export const HOSTS = [
  { kind: 'AppBridge' },
  { kind: 'window.openai', noStorage: true, hasSession: true },
] as const;

/** One stack and one browser for a file. Each test's chats are closed after it, and must have logged no error. */
export function useShop(own?: { file?: object; feed: string }) {
  let browser: Browser;
  let chats: Chat[] = [];
  const shop = {
    stack: undefined as TestStack,
    async chat(
      { hasSession, ...options }: ChatOptions & { hasSession?: boolean } = {},
      merchantKey = own ? 'own' : 'demo',
    ) {
      const client = await shop.stack.connect(merchantKey);
      const chat = await openChat(browser, client, {
        session: hasSession ? randomUUID() : undefined,
        ...options,
      });
      chats.push(chat);
      return chat;
    },
  };
  beforeAll(async () => {
    [shop.stack, browser] = await Promise.all([startTestStack({ demo: !own }), launchBrowser()]);
    if (own) await shop.stack.addMerchant({ merchantKey: 'own', ...own.file }, { feed: own.feed });
  });
  afterEach(async () => {
    const finished = chats;
    chats = [];
    await Promise.all(finished.map((chat) => chat.close()));
    expect(finished.flatMap(({ errors }) => errors)).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), shop.stack?.stop()]));
  return shop;
}

/** Waits for something that happens outside the page. */
export async function until(holds: () => unknown) {
  for (let tries = 0; !(await holds()); tries++) {
    if (tries === 400) throw new Error(`This never held: ${holds}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}
