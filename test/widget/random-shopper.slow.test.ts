// The model is what the shopper has asked for by tapping, and PayU's own ledger. Neither comes from the shop.
import { describeInBrowser } from '../support/browser';
import type { Chat } from './hosts';
import { until, useShop } from './setup';
import { BUYER, invoiceIn, modelFacts, passTime } from './tour';

/** No sum of one product's prices is near another's, so an amount says how many of each it buys. */
const PRICES = { Wax: 1, Strap: 1000 };
const STEPS = Number(process.env.CHATSHOP_SHOPPER_STEPS ?? 36);
const FIRST_SEED = Number(process.env.CHATSHOP_SHOPPER_SEED ?? 1);
const HOSTS = [
  { kind: 'AppBridge' },
  { kind: 'window.openai', noStorage: true, hasSession: true },
  { kind: 'AppBridge', noStorage: true, hasSession: true },
] as const;

/** How likely the shopper is to press each button that is on the screen. */
const BUTTONS: [RegExp, number][] = [
  [/^(Pay|Try again ·) /, 14],
  [/^(View cart|Checkout|Continue|Save details|Back to cart|Get a new link)/, 14],
  [/^(Keep shopping|Browse the shop)/, 6],
  [/^Add (Wax|Strap)/, 4],
  [/^(One more|Back$|Change|See order|Cancel payment)/, 1.5],
];

const unitsIn = (paise: number) => ({ Wax: (paise / 100) % 1000, Strap: Math.floor(paise / 100_000) });

function seeded(seed: number) {
  let state = seed * 2654435761;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

function readScreen(chat: Chat) {
  return chat.frame().evaluate(() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    return {
      heading: document.querySelector('h1')?.textContent,
      invoiceNumber: document.querySelector('b.copy')?.textContent,
      buttons: all('button:not([aria-disabled=true])').map((each) =>
        (each.ariaLabel ?? each.textContent).trim(),
      ),
      cart: Object.fromEntries(
        all('.stepper input').map((box) => [box.ariaLabel.slice(12), Number(box.value)]),
      ),
    };
  });
}

describeInBrowser('a shopper who acts at random', () => {
  const shop = useShop({ feed: `id,name,price\nwax,Wax,${PRICES.Wax}\nstrap,Strap,${PRICES.Strap}\n` });

  async function play(host, seed: number, story: string[]) {
    const { stack } = shop;
    const { payu } = stack;
    const random = seeded(seed);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const options = { ...host, hasSession: false, session: host.hasSession ? `chat ${seed}` : undefined };
    const first = await shop.chat(options);
    const chats = [first, await shop.chat({ ...options, beside: first })];
    const wanted = { Wax: 0, Strap: 0 };

    const linksBefore = payu.links('own').length;
    const links = () => payu.links('own').slice(linksBefore);
    const attemptsIn = (state: string, list = links()) =>
      list.flatMap(({ attempts }) => attempts).filter((attempt) => attempt.state === state);
    const unitsOf = (attempts) => unitsIn(attempts.reduce((sum, { amount }) => sum + amount, 0));
    const tabs = () => chats.flatMap((chat) => chat.links);

    async function press(chat: Chat, label: string, screen) {
      const opened = chat.links.length;
      if (/^(Continue|Save details)/.test(label))
        await chat.fill({ ...BUYER, 'House and street': `${pick([1, 2])} Jacaranda Lane` });
      await chat.button(label).first().press('Enter');
      const added = /^(?:Add|One more) (\w+)/.exec(label)?.[1];
      if (added) wanted[added]++;
      await chat.settles();
      if (chat.links.length === opened || screen.heading !== 'Review and pay') return;
      const { totalAmount } = payu.link(invoiceIn(chat.links.at(-1)));
      expect(unitsIn(totalAmount)).toEqual({ Wax: 0, Strap: 0, ...screen.cart });
    }

    async function payTab(payUrl: string, outcome: string) {
      const invoiceNumber = invoiceIn(payUrl);
      const { url, payable } = payu.link(invoiceNumber);
      // PayU's own page may be open still, though nobody would use it while their bank is asking them.
      const isAtPayu = random() < 0.3 && payable && attemptsIn('pending').length === 0;
      const sentTo = isAtPayu
        ? url
        : (await fetch(`${payUrl}/payu`, { redirect: 'manual' })).headers.get('location');
      if (sentTo === url) await payu.pay(invoiceNumber, { outcome, notify: random() < 0.5 });
    }

    async function settleLate({ payuId }) {
      if (random() < 0.5) await passTime(stack, first, 31 * 60_000);
      await payu.settle(payuId, { outcome: pick(['success', 'success', 'failure']), notify: random() < 0.5 });
    }

    function modelOpensForm(chat: Chat) {
      const items = modelFacts(chat).cart.map(({ productId, quantity }) => ({ productId, quantity }));
      return chat.modelCalls('requestBuyerDetails', { items });
    }

    function expectTrue({ heading, invoiceNumber, buttons, cart }) {
      const paid = unitsOf(attemptsIn('captured'));
      for (const name of Object.keys(cart)) expect(cart[name] + paid[name]).toBeLessThanOrEqual(wanted[name]);
      if (!invoiceNumber) return;
      const link = payu.link(invoiceNumber);
      expect(heading === 'Order confirmed').toBe(attemptsIn('captured', [link]).length > 0);
      expect(heading === 'Payment pending').toBe(attemptsIn('pending', [link]).length > 0);
      if (buttons.some((label) => /^(Pay|Try again ·) /.test(label))) expect(link.payable).toBe(true);
    }

    async function comeBack(chat: Chat) {
      await passTime(stack, chat, 5000);
      await chat.returns();
      await chat.settles();
      expectTrue(await readScreen(chat));
    }

    for (const chat of chats) await chat.modelCalls('listProducts');
    let chat = first;
    for (let step = 0; step < STEPS; step++) {
      if (random() < 0.2) chat = chats.find((other) => other !== chat);
      await until(() => chat.widget.locator('h1').count());
      await chat.settles();
      const screen = await readScreen(chat);
      const [pending] = attemptsIn('pending');
      const canPay = links().some(({ payable }) => payable);
      const actions = [
        ...screen.buttons.map((label) => {
          const isRepeat = screen.invoiceNumber && /^(Pay|Try)/.test(label);
          const weight = isRepeat ? 1 : (BUTTONS.find(([pattern]) => pattern.test(label))?.[1] ?? 0);
          return [label, weight, () => press(chat, label, screen)];
        }),
        ['reload', 1.5, () => chat.remount()],
        ['browse in the chat', 1, () => chat.modelCalls('listProducts')],
        ['ask for the form', modelFacts(chat).cart?.length ? 1.5 : 0, () => modelOpensForm(chat)],
        [
          'pay the newest tab',
          canPay ? 5 : 0,
          () =>
            payTab(
              tabs().find((url) => payu.link(invoiceIn(url)).payable),
              'success',
            ),
        ],
        ['leave a tab pending', canPay ? 4 : 0, () => payTab(pick(tabs()), 'pending')],
        ['pay any tab', tabs().length > 0 ? 2 : 0, () => payTab(pick(tabs()), pick(['success', 'failure']))],
        ['the bank answers', pending ? 4 : 0, () => settleLate(pending)],
      ];
      let rest = random() * actions.reduce((sum, [, weight]) => sum + weight, 0);
      const [name, , act] = actions.find(([, weight]) => (rest -= weight) < 0);
      story.push(`${chats.indexOf(chat)} [${screen.heading}] ${name}`);
      await act();
      await stack.idle();
      // Longer than the server reuses PayU's last answer, as a person's next step would be.
      stack.clock.advance(4000);

      const spent = unitsOf([...attemptsIn('captured'), ...attemptsIn('pending')]);
      for (const product of Object.keys(wanted)) expect(spent[product]).toBeLessThanOrEqual(wanted[product]);
      expect(links().filter(({ payable }) => payable).length).toBeLessThanOrEqual(1);
      if (!screen.buttons.includes(name) && random() < 0.6) await comeBack(chat);
    }
    for (const each of chats) await comeBack(each);
    expect(links().flatMap(({ attempts }) => attempts).length).toBeGreaterThan(0);
  }

  test.each(HOSTS.map((host, index) => ({ ...host, seed: FIRST_SEED + index })))(
    'never pays twice, or for another cart than was shown, and no screen is untrue: seed $seed, $kind',
    async ({ seed, ...host }) => {
      const story = [];
      await play(host, seed, story).catch((error) => {
        throw new Error(`After these steps:\n${story.join('\n')}\n${error.stack}`);
      });
    },
    STEPS * 10_000,
  );
});
