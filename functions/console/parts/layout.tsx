import type { VNode } from 'preact';
import type { Role } from '../../merchants/config/console';
import { type ConsoleRequest, mayUse, type Page } from '../route';
import { Banner } from './blocks';

/** `icon` is a path on a 24 by 24 grid. */
const SECTIONS: { href: string; label: string; role: Role; icon: string }[] = [
  { href: '/console', label: 'Today', role: 'staff', icon: 'M4 11l8-7 8 7v9h-5v-6H9v6H4z' },
  {
    href: '/console/orders',
    label: 'Orders',
    role: 'staff',
    icon: 'M4 13l2-8h12l2 8v6H4zM4 13h5l1 3h4l1-3h5',
  },
  { href: '/console/catalog', label: 'Catalog', role: 'owner', icon: 'M4 4h8l9 9-8 8-9-9zM8.5 8.5h.01' },
  {
    href: '/console/discounts',
    label: 'Discounts',
    role: 'owner',
    icon: 'M18 6L6 18M5 7a2 2 0 104 0 2 2 0 10-4 0M15 17a2 2 0 104 0 2 2 0 10-4 0',
  },
  { href: '/console/insight', label: 'Insight', role: 'owner', icon: 'M6 20v-7M12 20V4M18 20V9' },
  {
    href: '/console/settings',
    label: 'Settings',
    role: 'owner',
    icon: 'M4 7h9m4 0h3M4 17h3m4 0h9M13 7a2 2 0 104 0 2 2 0 10-4 0M7 17a2 2 0 104 0 2 2 0 10-4 0',
  },
];

export interface Messages {
  notice?: string;
  error?: string;
}

export function Main({ page, notice, error }: Messages & { page: Page }): VNode {
  const { title, back, badges, actions, body } = page;
  return (
    <main id="main">
      {back && (
        <a class="back" href={back.href}>
          {back.label}
        </a>
      )}
      <div class="heading">
        <h1>{title}</h1>
        {badges}
        {actions && <div class="actions">{actions}</div>}
      </div>
      {notice && (
        <Banner tone="good" role="status">
          {notice}
        </Banner>
      )}
      {error && (
        <Banner tone="bad" role="alert">
          {error}
        </Banner>
      )}
      {body}
    </main>
  );
}

export function Navigation({ request: { admin, user, path } }: { request: ConsoleRequest }): VNode {
  const { name, payu } = admin.merchant;
  const current = SECTIONS.findLast(({ href }) => path.startsWith(href));
  return (
    <>
      <header class="top">
        <a class="skip" href="#main">
          Skip to the page
        </a>
        <b>{name}</b>
        {payu.environment === 'sandbox' && <span class="mode">Test mode</span>}
        <a class="account" href="/console/account" aria-label={`${user.email}: your account`}>
          {user.email.charAt(0)}
        </a>
      </header>
      <nav class="sections" aria-label="Sections">
        {SECTIONS.filter(({ role }) => mayUse(user, role)).map((section) => (
          <a href={section.href} aria-current={section === current ? 'page' : undefined}>
            <svg viewBox="0 0 24 24" aria-hidden="true">
              <path d={section.icon} />
            </svg>
            {section.label}
          </a>
        ))}
      </nav>
    </>
  );
}
