import * as z from 'zod';
import { sum } from './collections';
import { findState } from './indian-states';

const GSTIN_SHAPE = /^\d{2}[A-Z]{5}\d{4}[A-Z][A-Z\d]{3}$/;

function isGstin(text: string): boolean {
  if (!GSTIN_SHAPE.test(text) || !findState(text.slice(0, 2))) return false;
  const products = [...text.slice(0, 14)].map((digit, index) => parseInt(digit, 36) * (1 + (index % 2)));
  const total = sum(products.map((product) => Math.floor(product / 36) + (product % 36)));
  return (total + parseInt(text.slice(14), 36)) % 36 === 0;
}

export const gstinSchema = z
  .string()
  .overwrite((text) => text.replace(/\s/g, '').toUpperCase())
  .refine(isGstin, 'is not a GSTIN: check its 15 letters and digits');
