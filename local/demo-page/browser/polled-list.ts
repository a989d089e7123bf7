import { useEffect, useState } from 'preact/hooks';

const POLL_MS = 2000;

/** The JSON array at one of the stack's local routes. While the stack is stopped, the last list stays. */
export function usePolledList<Item>(path: string, query: Record<string, string>): Item[] {
  const [items, setItems] = useState<Item[]>([]);
  const url = `${path}?${new URLSearchParams(query)}`;
  useEffect(() => {
    const poll = (): void =>
      void fetch(url)
        .then(async (reply) => reply.ok && setItems((await reply.json()) as Item[]))
        .catch(() => undefined);
    const timer = setInterval(poll, POLL_MS);
    poll();
    return () => clearInterval(timer);
  }, [url]);
  return items;
}
