import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { MAX_QUANTITY } from '../shop/cart';
import type { Shop } from '../shop/state';
import { IconButton } from './buttons';

interface StepperProps {
  shop: Shop;
  /** What is being counted, for a screen reader. */
  name: string;
  value: number;
  min?: number;
  /** Where the plus button stops. A larger number can be typed, and it is for the view to refuse it. */
  max: number;
  onChange(value: number): void;
}

/** At zero it is only its plus button, which keeps the focus as the rest comes and goes. */
export function Stepper({ shop, name, value, min = 0, max, onChange }: StepperProps): VNode {
  const group = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLInputElement>(null);
  // Set only when the quantity changes, so that a redraw does not wipe a number half typed.
  useLayoutEffect(() => {
    if (box.current) box.current.value = String(value);
  }, [value]);
  const removes = value === 1 && min === 0;

  function change(next: number): void {
    if (next === 0) (group.current?.lastElementChild as HTMLElement | null)?.focus();
    onChange(next);
  }
  const isWithin = (typed: string, least: number): boolean =>
    /^\d+$/.test(typed) && Number(typed) >= least && Number(typed) <= MAX_QUANTITY;

  return (
    <div class="stepper" ref={group}>
      {value > 0 && (
        <>
          <IconButton
            icon={removes ? 'bin' : 'minus'}
            label={removes ? `Remove ${name}` : `One less ${name}`}
            disabled={value <= min}
            onPress={() => change(value - 1)}
          />
          <input
            ref={box}
            aria-label={`Quantity of ${name}`}
            inputMode="numeric"
            // Taken as it is typed, so that the total is ready before the next tap.
            onInput={({ currentTarget: input }) => isWithin(input.value, 1) && change(Number(input.value))}
            onChange={({ currentTarget: input }) => {
              if (!isWithin(input.value, min)) {
                shop.set({ notice: `A quantity is from 1 to ${MAX_QUANTITY}, so it is now ${value}.` });
                input.value = String(value);
              } else if (Number(input.value) === 0) change(0);
            }}
          />
        </>
      )}
      <IconButton
        icon="plus"
        label={value > 0 ? `One more ${name}` : `Add ${name}`}
        disabled={value >= max}
        onPress={() => change(value + 1)}
      />
    </div>
  );
}
