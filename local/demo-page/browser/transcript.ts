import type { ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import { parseJson } from '../../../functions/platform/json';
import type { Arguments } from './connection';

/** One thing that a host passes to its model. It never holds `_meta` or the widget's own calls. */
export interface Entry {
  kind: 'buyer' | 'call' | 'context' | 'message';
  tool?: string;
  arguments?: Arguments;
  structuredContent?: Record<string, unknown>;
  text: string;
}

export function textOf(content: ContentBlock[] = []): string {
  return content.map((block) => (block.type === 'text' ? block.text : `[${block.type}]`)).join('\n');
}

/** A context update replaces the one before it. */
export function withEntry(entries: Entry[], entry: Entry): Entry[] {
  return [...entries.filter(({ kind }) => kind !== 'context' || entry.kind !== 'context'), entry];
}

/** What the widget and the tools report of a purchase. */
interface Facts {
  cart?: { productId: string; variantId?: string; quantity: number }[];
  buyerRef?: string;
  invoiceNumber?: string;
}

/** The widget's context is a sentence around one JSON object. */
function factsIn({ kind, text, structuredContent }: Entry): unknown {
  return kind === 'context' ? parseJson(/\{.*\}/s.exec(text)?.[0] ?? '') : structuredContent;
}

/** The latest of each fact that the model was given. The stand-in knows nothing else. */
export function knownFacts(entries: Entry[]): Facts {
  return Object.assign({}, ...entries.map(factsIn)) as Facts;
}
