import { type JSX, render } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { type ShopChoice, SHOPS_PATH } from '../addresses';
import { Chat } from './chat';
import type { Theme } from './widget-frame';

/** The shop named in the URL, whether or not it exists, else the user's own, else the first. */
function openingShop(shops: ShopChoice[]): string | undefined {
  const keys = shops.map(({ merchantKey }) => merchantKey);
  const asked = new URLSearchParams(location.search).get('merchantKey');
  return asked || (['myshop', 'demo'].find((key) => keys.includes(key)) ?? keys[0]);
}

function DemoPage({ shops }: { shops: ShopChoice[] }): JSX.Element {
  const [merchantKey, setMerchantKey] = useState(openingShop(shops));
  const [theme, setTheme] = useState<Theme>(
    matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light',
  );
  useLayoutEffect(() => void (document.documentElement.style.colorScheme = theme), [theme]);

  const chosen = shops.find((shop) => shop.merchantKey === merchantKey);

  function choose(key: string): void {
    history.replaceState(null, '', `?${new URLSearchParams({ merchantKey: key })}`);
    setMerchantKey(key);
  }

  return (
    <>
      <header>
        <div>
          <h1>chatshop demo</h1>
          <p class="hint">
            Pick a product, check out with made-up details and pay at the PayU simulator. No money moves.
          </p>
        </div>
        <select
          aria-label="Shop"
          value={merchantKey}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          {shops.map((shop) => (
            <option key={shop.merchantKey} value={shop.merchantKey}>
              {shop.name} ({shop.merchantKey})
            </option>
          ))}
        </select>
        <button onClick={() => setTheme(theme === 'dark' ? 'light' : 'dark')}>
          {theme === 'dark' ? 'Light' : 'Dark'} theme
        </button>
      </header>
      {merchantKey === undefined ? (
        <main>No shop is loaded yet. Reload this page once the terminal shows a connector URL.</main>
      ) : !chosen ? (
        <main>There is no shop with the key “{merchantKey}”. Choose one from the list above.</main>
      ) : (
        <Chat key={merchantKey} shop={chosen} theme={theme} />
      )}
    </>
  );
}

void fetch(SHOPS_PATH)
  .then((reply) => reply.json() as Promise<ShopChoice[]>)
  .then((shops) => {
    shops.sort((a, b) => a.merchantKey.localeCompare(b.merchantKey));
    render(<DemoPage shops={shops} />, document.body);
  });
