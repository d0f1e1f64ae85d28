import { pathData, type Scene, type Shape } from './scene';

/** A journal's column widths, in points: 88 mm and 180 mm. */
export const COLUMN_WIDTHS = { one: 249.4, two: 510.2 } as const;
export type Columns = keyof typeof COLUMN_WIDTHS;

export const escapeXml = (text: string) =>
  text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, ' ').replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);

const rounded = (value: number) => +value.toPrecision(6);

/** The size at which a character that the fonts lack matches those that they have. */
export const FALLBACK_SIZE = 884;

function shapeSvg(shape: Shape): string {
  const { role, fill = 'none', stroke, width = 1, dash, opacity = 1 } = shape;
  const line = stroke
    ? ` stroke="${stroke}" stroke-width="${rounded(width)}"${dash ? ` stroke-dasharray="${dash.join(' ')}"` : ''}`
    : '';
  return `<path data-role="${escapeXml(role)}" fill="${fill}"${line}${opacity < 1 ? ` opacity="${opacity}"` : ''} d="${pathData(shape)}"/>`;
}

/** Each distinct outline is defined once. */
function labelsSvg({ labels }: Pick<Scene, 'labels'>): string[] {
  const outlines = new Map<string, number>();
  const groups = labels.map(({ tex, colour, glyphs }) => {
    const uses = glyphs.map((glyph) => {
      const transform = `matrix(${glyph.transform.map((value) => (Math.abs(value) < 1e-12 ? 0 : rounded(value))).join(' ')})`;
      if ('character' in glyph)
        return `<text transform="${transform}" font-family="serif" font-size="${FALLBACK_SIZE}">${escapeXml(glyph.character)}</text>`;
      if (!outlines.has(glyph.outline)) outlines.set(glyph.outline, outlines.size);
      return `<use xlink:href="#g${outlines.get(glyph.outline)}" transform="${transform}"/>`;
    });
    return `<g aria-label="${escapeXml(tex)}" fill="${colour}">${uses.join('')}</g>`;
  });
  return [
    '<defs>',
    ...[...outlines].map(([outline, id]) => `<path id="g${id}" d="${escapeXml(outline)}"/>`),
    '</defs>',
    ...groups,
  ];
}

function document({ width, height }: Scene, size: string, body: string[]): string {
  const namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"';
  return `<svg ${namespaces} viewBox="0 0 ${rounded(width)} ${rounded(height)}"${size} stroke-linejoin="round">\n${body.join('\n')}\n</svg>\n`;
}

/** The labels alone, to lie over plotly's paths. */
export const labelLayer = (scene: Scene) => document(scene, '', labelsSvg(scene));

export function toSvg(scene: Scene, columns: Columns): string {
  const width = COLUMN_WIDTHS[columns];
  return document(scene, ` width="${width}pt" height="${rounded((width * scene.height) / scene.width)}pt" role="img"`, [
    `<title>${escapeXml(scene.description)}</title>`,
    ...(scene.sources ? [`<desc>${scene.sources.map(escapeXml).join('\n')}</desc>`] : []),
    `<rect width="100%" height="100%" fill="${scene.background}"/>`,
    ...scene.shapes.map(shapeSvg),
    ...labelsSvg(scene),
  ]);
}
