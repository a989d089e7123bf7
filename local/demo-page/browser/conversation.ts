import { useEffect, useRef, useState } from 'preact/hooks';
import { BROWSE, replyTo, type Turn, turnAfterMessage } from './assistant';
import { connect, type Connection } from './connection';
import { type Entry, textOf, withEntry } from './transcript';
import type { WidgetCall } from './widget-frame';

interface Exchange {
  id: number;
  says: string;
  /** Absent while the call runs. */
  reply?: string;
}

interface Conversation {
  connection?: Connection;
  entries: Entry[];
  /** Only the latest is on screen. */
  exchange?: Exchange;
  /** The latest widget, which stays through answers that are only words, as it would in a chat. */
  shown?: { id: number; widgetCall: WidgetCall };
  take(turn: Turn): void;
  tellModel(entry: Entry): void;
}

/** One chat with one shop. It opens by browsing, so that there is something to tap. */
export function useConversation(merchantKey: string): Conversation {
  const [connection, setConnection] = useState<Connection>();
  const [entries, setEntries] = useState<Entry[]>([]);
  const [exchange, setExchange] = useState<Exchange>();
  const [shown, setShown] = useState<Conversation['shown']>();
  const lastId = useRef(0);
  // A widget's message can follow its context update before the page is drawn again.
  const known = useRef(entries);

  function record(entry: Entry): void {
    known.current = withEntry(known.current, entry);
    setEntries(known.current);
  }

  async function answer(turn: Turn): Promise<{ reply: string; widgetCall?: WidgetCall }> {
    const { tool, args } = turn;
    const open = connection ?? (await connect(merchantKey));
    setConnection(open);
    const [result, template] = await Promise.all([open.call('model', tool, args), open.templateFor(tool)]);
    const { content, structuredContent } = result;
    record({ kind: 'call', tool, arguments: args, structuredContent, text: textOf(content) });
    return {
      reply: replyTo(turn, result),
      widgetCall: template && { connection: open, template, args, result },
    };
  }

  function run(turn: Turn): void {
    const asked = { id: ++lastId.current, says: turn.says };
    setExchange(asked);
    void answer(turn)
      .catch((error: Error) => ({
        reply: `The shop did not answer. ${error.message}`,
        widgetCall: undefined,
      }))
      .then(({ reply, widgetCall }) => {
        if (asked.id !== lastId.current) return;
        setExchange({ ...asked, reply });
        if (widgetCall) setShown({ id: asked.id, widgetCall });
      });
  }

  function take(turn: Turn): void {
    record({ kind: 'buyer', text: turn.says });
    run(turn);
  }

  function tellModel(entry: Entry): void {
    record(entry);
    if (entry.kind === 'message') run(turnAfterMessage(entry.text, known.current));
  }

  useEffect(() => take(BROWSE), []);
  return { connection, entries, exchange, shown, take, tellModel };
}
