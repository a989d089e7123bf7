import type { VNode } from 'preact';
import type { Merchant } from '../merchants/merchant';

export function SellerHeader({ merchant: { name, logoUrl } }: { merchant: Merchant }): VNode {
  return (
    <header>
      {logoUrl && <img src={logoUrl} alt="" />}
      <bdi>{name}</bdi>
    </header>
  );
}

function policy(heading: string, text: string | undefined): VNode | undefined {
  if (text === undefined) return undefined;
  return (
    <div>
      <h2>{heading}</h2>
      <p dir="auto">{text}</p>
    </div>
  );
}

const link = (href: string, label: string): VNode => (
  <li>
    <a href={href}>{label}</a>
  </li>
);

export function SellerFooter({ merchant }: { merchant: Merchant }): VNode {
  const { name, support, privacyPolicyUrl, orderRules } = merchant;
  const { email, phone, url } = support;
  return (
    <footer>
      <div>
        <h2>
          Sold by <bdi>{name}</bdi>
        </h2>
        <ul>
          {email && link(`mailto:${email}`, email)}
          {phone && link(`tel:${phone.replace(/[^+\d]/g, '')}`, phone)}
          {url && link(url, 'Help')}
          {link(privacyPolicyUrl, 'Privacy policy')}
        </ul>
      </div>
      {policy('Refunds', orderRules.refundPolicy)}
      {policy('Cancellation', orderRules.cancellationPolicy)}
    </footer>
  );
}
