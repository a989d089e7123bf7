import { buffer } from 'node:stream/consumers';
import PDFDocument from 'pdfkit';
import { sum } from '../../platform/collections';
import { drawable } from './drawable';
import { openFont } from './fonts';

const MARGIN = 36;
const FOOTER_HEIGHT = 24;
const PADDING = 4;
const LINE_HEIGHT = 1.45;
const TEXT_SIZE = 8.5;
/** A run of Devanagari, or of anything else. Shaped as one, a mixed word gets its vowels in the wrong places. */
const SCRIPT_RUN = /[\u0900-\u097f\u200c\u200d]+|[^\u0900-\u097f\u200c\u200d]+/g;

export interface Paragraph {
  text: string;
  bold?: boolean;
  size?: number;
  muted?: boolean;
}

export interface Cell {
  /** In points. Cells with none share what is left. */
  width?: number;
  right?: boolean;
  /** A string is a plain paragraph. Empty ones are left out. */
  content: (Paragraph | string | false | undefined)[];
}

interface RowStyle {
  shaded?: boolean;
  ruled?: boolean;
  spaceAbove?: number;
}

/** A4 pages, filled from the top with rows of wrapped text. A row is never split between pages. */
export interface Sheet {
  /** `header` is drawn first if the row starts a new page. */
  row(cells: Cell[], style?: RowStyle & { header?: Cell[] }): void;
  finish(footer: string): Promise<Buffer>;
}

const heightOf = ({ size = TEXT_SIZE }: Paragraph): number => size * LINE_HEIGHT;

export function createSheet(title: string, date: Date): Sheet {
  const regular = openFont('400Regular');
  // An empty name keeps pdfkit from loading Helvetica, which has no ₹ and is not in the bundle.
  const info = { Title: title, CreationDate: date };
  const pdf = new PDFDocument({ size: 'A4', margin: 0, font: '', bufferPages: true, info });
  // pdfkit takes a parsed font, though its types do not say so.
  pdf.registerFont('regular', regular as never).registerFont('bold', openFont('700Bold') as never);
  const fullWidth = pdf.page.width - 2 * MARGIN;
  const bottom = pdf.page.height - MARGIN - FOOTER_HEIGHT;
  let top = MARGIN;

  const runsOf = (text: string): string[] => text.match(SCRIPT_RUN) ?? [];
  function widthOf({ text, bold, size = TEXT_SIZE }: Paragraph): number {
    pdf.font(bold ? 'bold' : 'regular').fontSize(size);
    return sum(runsOf(text).map((run) => pdf.widthOfString(run)));
  }

  /** Breaks at spaces, and between syllables in a word that is too long for any line. */
  function wrap(paragraph: Paragraph, width: number): Paragraph[] {
    const fits = (text: string): boolean => widthOf({ ...paragraph, text: text.trimEnd() }) <= width;
    const pieces = drawable(paragraph.text, (codePoint) => regular.hasGlyphForCodePoint(codePoint))
      .split(/(?<= )/)
      .flatMap((word) =>
        fits(word) ? word : [...new Intl.Segmenter().segment(word)].map(({ segment }) => segment),
      );
    const lines: string[] = [];
    for (const piece of pieces) {
      const last = lines.at(-1);
      if (last !== undefined && fits(last + piece)) lines[lines.length - 1] = last + piece;
      else lines.push(piece);
    }
    return lines.map((text) => ({ ...paragraph, text: text.trimEnd() }));
  }

  function drawLine(line: Paragraph, left: number, y: number): void {
    let x = left;
    for (const text of runsOf(line.text)) {
      const width = widthOf({ ...line, text });
      pdf.fillColor(line.muted ? '#555555' : 'black').text(text, x, y, { lineBreak: false });
      x += width;
    }
  }

  function row(cells: Cell[], { header, ...style }: RowStyle & { header?: Cell[] } = {}): void {
    const shared =
      (fullWidth - sum(cells.map(({ width = 0 }) => width))) / cells.filter(({ width }) => !width).length;
    const wrapped = cells.map(({ width = shared, right, content }) => ({
      width,
      right,
      lines: content.flatMap((each) =>
        each ? wrap(typeof each === 'string' ? { text: each } : each, width - 2 * PADDING) : [],
      ),
    }));
    const height = 2 * PADDING + Math.max(...wrapped.map(({ lines }) => sum(lines.map(heightOf))));
    top += style.spaceAbove ?? 0;
    if (top + height > bottom) {
      pdf.addPage();
      top = MARGIN;
      if (header) row(header, { shaded: true });
    }
    if (style.shaded) pdf.rect(MARGIN, top, fullWidth, height).fill('#eeeeee');
    let left = MARGIN;
    for (const { width, right, lines } of wrapped) {
      let y = top + PADDING;
      for (const line of lines) {
        drawLine(line, right ? left + width - PADDING - widthOf(line) : left + PADDING, y);
        y += heightOf(line);
      }
      left += width;
    }
    top += height;
    if (style.ruled)
      pdf
        .moveTo(MARGIN, top)
        .lineTo(MARGIN + fullWidth, top)
        .lineWidth(0.5)
        .stroke('#bbbbbb');
  }

  function finish(footer: string): Promise<Buffer> {
    const { count } = pdf.bufferedPageRange();
    for (let page = 0; page < count; page++) {
      pdf.switchToPage(page);
      const text = `${footer} · Page ${page + 1} of ${count}`;
      drawLine({ text, size: 7.5, muted: true }, MARGIN + PADDING, bottom + FOOTER_HEIGHT / 2);
    }
    pdf.end();
    return buffer(pdf);
  }

  return { row, finish };
}
