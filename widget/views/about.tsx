import type { VNode } from 'preact';
import { Link } from '../parts/buttons';
import { InfoTrouble, Title } from '../parts/messages';
import { Delivery, moneyIn, type Row, Rows } from '../parts/money';
import { Contact, FindOrdersLink, Policy } from '../parts/seller';
import type { Shop } from '../shop/state';

export function About({ shop }: { shop: Shop }): VNode {
  const { info } = shop.state;
  if (!info) return <InfoTrouble shop={shop} />;
  const { orderRules: rules, fulfillment } = info;
  const money = moneyIn(shop);
  const limit = (label: string, minor?: number): Row => [label, minor ? money(minor) : undefined];
  return (
    <>
      <Title>About {info.name}</Title>
      <div class="columns">
        <div class="stack">
          <section class="panel stack">
            {fulfillment.options.map((option) => (
              <Delivery option={option} money={money} />
            ))}
          </section>
          <Rows
            rows={[
              ['Payment', 'Online, through PayU'],
              ['Tax', rules.pricesIncludeTax ? 'Included in prices' : 'Added in the cart'],
              limit('Minimum order', rules.minimumOrder),
              limit('Maximum order', rules.maximumOrder),
            ]}
          />
        </div>
        <div class="stack">
          <Policy title="Returns and refunds" text={rules.refundPolicy} />
          <Policy title="Cancelling" text={rules.cancellationPolicy} />
          <Policy title="Substitutions" text={rules.substitutionPolicy} />
          <Contact shop={shop} info={info} />
          <FindOrdersLink shop={shop} />
          <p>
            <Link shop={shop} url={info.privacyPolicyUrl}>
              Privacy policy
            </Link>
          </p>
        </div>
      </div>
    </>
  );
}
