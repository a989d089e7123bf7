import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ShopChoice } from '../addresses';
import { Composer } from './composer';
import { useConversation } from './conversation';
import { EmailPane } from './email-pane';
import { MerchantPane } from './merchant-pane';
import { ModelPane } from './model-pane';
import { type Theme, WidgetFrame } from './widget-frame';

/** One shop from three sides: the buyer's, the model's and the merchant's. */
export function Chat({ shop, theme }: { shop: ShopChoice; theme: Theme }): JSX.Element {
  const { merchantKey } = shop;
  const { connection, entries, exchange, shown, take, tellModel } = useConversation(merchantKey);
  const [isFullscreen, setFullscreen] = useState(false);

  return (
    <main>
      <section class="chat" aria-label="Chat">
        <div inert={isFullscreen}>
          <Composer entries={entries} take={take} />
          {exchange && <p class="says">{exchange.says}</p>}
          <p class="reply" role="status">
            {exchange?.reply ?? 'One moment…'}
          </p>
        </div>
        {shown && (
          <WidgetFrame
            key={shown.id}
            widgetCall={shown.widgetCall}
            {...{ theme, isFullscreen, setFullscreen, tellModel }}
          />
        )}
      </section>
      <div class="side">
        <ModelPane connection={connection} entries={entries} />
        <MerchantPane shop={shop} />
        <EmailPane merchantKey={merchantKey} />
      </div>
    </main>
  );
}
