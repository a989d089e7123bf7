import { MOTIFS } from './motifs';
import { CREAM, PALETTES } from './palettes';
import { SHAPES } from './shapes';

export const PICTURES_PATH = '/local/pictures/';

const NAME = new RegExp(`^${PICTURES_PATH}([a-z]+)-([a-z]+)(?:-([a-z]+))?\\.svg$`);

function draw(shapeName: string, paletteName: string, motifName?: string): string | undefined {
  const palette = PALETTES.get(paletteName);
  const motif = motifName === undefined ? '' : palette && MOTIFS.get(motifName)?.(palette);
  if (!palette || motif === undefined) return undefined;
  if (shapeName === 'logo') {
    return `<rect width="200" height="200" rx="44" fill="${palette.main}"/>
<g transform="translate(100 100) scale(3.2)"><circle r="24" fill="${CREAM}"/>${motif}</g>`;
  }
  const shape = SHAPES.get(shapeName);
  if (!shape) return undefined;
  return `<rect width="200" height="200" fill="${palette.pale}"/><circle cx="100" cy="98" r="76" fill="#ffffff55"/>
<ellipse cx="100" cy="171" rx="60" ry="5" fill="#00000020"/>${shape(palette, motif)}`;
}

/** Draws a picture from its name: `jar-mango-leaf.svg` gives a shape, a palette and a motif. */
export function servePicture(path: string): Response | undefined {
  const [, shape = '', palette = '', motif] = NAME.exec(path) ?? [];
  const drawing = draw(shape, palette, motif);
  if (drawing === undefined) return undefined;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="600" height="600" viewBox="0 0 200 200" stroke-linecap="round" stroke-linejoin="round">${drawing}</svg>`;
  return new Response(svg, { headers: { 'content-type': 'image/svg+xml', 'cache-control': 'max-age=3600' } });
}
