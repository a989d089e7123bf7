import type { PlainRecord } from '../../platform/json';
import { comparePositions, isBefore, type Stamp } from './event';

const MAX_FORMER_IDS = 3;

/** What one event says of one row. */
export interface RowChange {
  kind: 'upsert' | 'delete' | 'tombstone';
  key: string;
  stamp: Stamp;
  /** Empty if the event does not show it. */
  productId: string;
  /** Only where the events are the catalog's sole source. */
  values?: PlainRecord;
  unavailable: string[];
}

/** What the events so far say of one row. It outlives the row, so that a late event cannot bring it back. */
export interface RowState {
  stamp: Stamp;
  productId: string;
  /** Products that the row has left. Each later event re-reads them, in case an earlier re-read was lost. */
  formerIds: string[];
  values?: PlainRecord;
  /** The columns that the newest event left out, each with the event that last had it, if any. */
  inherited: Record<string, Stamp | null>;
}

/** A late event can still hold the newest value of a column that later ones left out. */
function fillIn(state: RowState, { values = {}, stamp }: RowChange): RowState {
  const names = Object.entries(state.inherited).flatMap(([name, known]) =>
    Object.hasOwn(values, name) && (!known || isBefore(known, stamp)) ? name : [],
  );
  if (names.length === 0) return state;
  return {
    ...state,
    values: { ...state.values, ...Object.fromEntries(names.map((name) => [name, values[name]])) },
    inherited: { ...state.inherited, ...Object.fromEntries(names.map((name) => [name, stamp])) },
  };
}

function inherit(state: RowState | undefined, change: RowChange): Pick<RowState, 'values' | 'inherited'> {
  if (!change.values) return { inherited: {} };
  const values = { ...change.values };
  const inherited: RowState['inherited'] = {};
  for (const name of change.unavailable) {
    const value = state?.values?.[name];
    if (value !== undefined) values[name] = value;
    inherited[name] = state && value !== undefined ? (state.inherited[name] ?? state.stamp) : null;
  }
  return { values, inherited };
}

/** Gives the same state whatever the order of the events, and however often each comes. */
export function afterChange(state: RowState | undefined, change: RowChange): RowState | undefined {
  const { kind, stamp } = change;
  if (kind === 'tombstone') {
    // It matters only where compaction has removed the delete before it.
    if (!state || comparePositions(stamp.offset, state.stamp.offset) <= 0) return state;
    return { ...state, stamp: { ...state.stamp, offset: stamp.offset }, values: undefined, inherited: {} };
  }
  if (state && isBefore(stamp, state.stamp)) return fillIn(state, change);

  const productId = kind === 'delete' ? (state?.productId ?? change.productId) : change.productId;
  const ids = new Set(state ? [state.productId, ...state.formerIds] : []);
  const formerIds = [...ids].filter((id) => id !== productId).slice(0, MAX_FORMER_IDS);
  return { stamp, productId, formerIds, ...inherit(state, change) };
}
