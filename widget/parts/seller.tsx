import type { VNode } from 'preact';
import { go, type Shop, type StoreInfo } from '../shop/state';
import { Button, Link } from './buttons';
import { Rows } from './money';

export function Contact({ shop, info }: { shop: Shop; info: StoreInfo }): VNode {
  const { email, phone, url } = info.support;
  const copyable = (text?: string): VNode | undefined =>
    text ? <span class="copy">{text}</span> : undefined;
  return (
    <section>
      <h2>Contact {info.name}</h2>
      <Rows
        rows={[
          ['Email', copyable(email)],
          ['Phone', copyable(phone)],
          [
            'Web',
            url && (
              <Link shop={shop} url={url}>
                Help page
              </Link>
            ),
          ],
        ]}
      />
    </section>
  );
}

export function AboutLink({ shop }: { shop: Shop }): VNode {
  return (
    <p>
      <Button kind="link" onPress={() => go(shop, { name: 'about' })}>
        Delivery, returns and contact
      </Button>
    </p>
  );
}

/** Shown too where the host has dropped the flag, since the form says so if the shop sends no emails. */
export function FindOrdersLink({ shop }: { shop: Shop }): VNode | null {
  return shop.state.info?.sendsEmails === false ? null : (
    <p>
      <Button kind="link" onPress={() => go(shop, { name: 'find' })}>
        Find your orders
      </Button>
    </p>
  );
}

export function Policy({ title, text }: { title: string; text?: string }): VNode | null {
  return text ? (
    <section>
      <h2>{title}</h2>
      <p class="soft prose">{text}</p>
    </section>
  ) : null;
}
