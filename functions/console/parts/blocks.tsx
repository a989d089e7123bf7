import type { ComponentChildren, VNode } from 'preact';

export type Tone = 'good' | 'wait' | 'bad' | 'plain';

interface Parent {
  children?: ComponentChildren;
}

export function Card({
  title,
  action,
  children,
}: Parent & { title?: string; action?: ComponentChildren }): VNode {
  return (
    <section class="card">
      {title && (
        <header>
          <h2>{title}</h2>
          {action}
        </header>
      )}
      {children}
    </section>
  );
}

export function Badge({ tone = 'plain', children }: Parent & { tone?: Tone }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Banner({ tone, role, children }: Parent & { tone: Tone; role?: 'alert' | 'status' }): VNode {
  return (
    <div class={`notice ${tone}`} role={role}>
      {children}
    </div>
  );
}

export function Empty({ title, children }: Parent & { title: string }): VNode {
  return (
    <div class="empty">
      <b>{title}</b>
      <p>{children}</p>
    </div>
  );
}

export function Stat({ label, value, note }: { label: string; value: string; note?: string }): VNode {
  return (
    <div class="stat">
      <small>{label}</small>
      <b>{value}</b>
      {note && <small>{note}</small>}
    </div>
  );
}

interface Tab {
  href: string;
  label: string;
  isCurrent: boolean;
}

export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): VNode {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(({ href, label, isCurrent }) => (
        <a href={href} aria-current={isCurrent ? 'page' : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
}

export function Pager({ first, next }: { first?: string; next?: string }): VNode | null {
  if (!first && !next) return null;
  return (
    <nav class="actions" aria-label="Pages">
      {first && (
        <a class="button" href={first}>
          First page
        </a>
      )}
      {next && (
        <a class="button" href={next}>
          Next page
        </a>
      )}
    </nav>
  );
}

export function Copyable({ text }: { text: string }): VNode {
  return (
    <div class="copyable">
      <code>{text}</code>
      <button type="button" data-copy={text}>
        Copy
      </button>
    </div>
  );
}
