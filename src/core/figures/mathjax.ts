import { MathJaxTexFont } from '@mathjax/mathjax-tex-font/js/svg.js';
import type { LiteElement } from '@mathjax/src/js/adaptors/lite/Element.js';
import { liteAdaptor } from '@mathjax/src/js/adaptors/liteAdaptor.js';
import { RegisterHTMLHandler } from '@mathjax/src/js/handlers/html.js';
import { TeX } from '@mathjax/src/js/input/tex.js';
import '@mathjax/src/js/input/tex/ams/AmsConfiguration.js';
import '@mathjax/src/js/input/tex/boldsymbol/BoldsymbolConfiguration.js';
import { mathjax } from '@mathjax/src/js/mathjax.js';
import { SVG } from '@mathjax/src/js/output/svg.js';
import { compose, type Glyph, type Transform } from './scene';
import type { Typeset } from './typeset';

const adaptor = liteAdaptor();
RegisterHTMLHandler(adaptor);
const page = mathjax.document('', {
  InputJax: new TeX({
    packages: ['base', 'ams', 'boldsymbol'],
    formatError: (_: unknown, error: { message: string }) => {
      throw new Error(error.message);
    },
  }),
  OutputJax: new SVG({ fontData: MathJaxTexFont, fontCache: 'none', linebreaks: { inline: false } }),
});

function transformOf(text = ''): Transform {
  return [...text.matchAll(/(translate|scale)\(([^)]*)\)/g)].reduce<Transform>(
    (outer, [, kind, list]) => {
      const [x, y] = list.split(/[\s,]+/).map(Number);
      return compose(outer, kind === 'scale' ? [x, 0, 0, y ?? x, 0, 0] : [1, 0, 0, 1, x, y ?? 0]);
    },
    [1, 0, 0, 1, 0, 0],
  );
}

/** A bar or a tall bracket is a piece stretched half as long again as the window that shows it. It is shrunk to fit instead. */
function windowOf(node: LiteElement, x: number, y: number): Transform {
  const [left, top, width, height] = (adaptor.getAttribute(node, 'viewBox') as string).split(' ').map(Number);
  const [stretch] = transformOf(adaptor.getAttribute(node.children[0] as LiteElement, 'transform') as string);
  const [across, up] = stretch === 1 ? [1, 2 / 3] : [2 / 3, 1];
  return [across, 0, 0, up, x + width / 2 - across * (left + width / 2), y + height / 2 - up * (top + height / 2)];
}

/** MathJax has no small capitals. */
const withSmallCapitals = (tex: string) =>
  tex.replace(/\\textsc\s*\{([^{}]*)\}/g, (_, words: string) => {
    const pieces = words
      .split(/([a-z]+)/)
      .map((piece, k) => (k % 2 ? `{\\small\\text{${piece.toUpperCase()}}}` : `\\text{${piece}}`));
    return `{${pieces.join('')}}`;
  });

/** Only outlines and characters are taken from MathJax's markup, so nothing else in a label can reach a page. */
function collect(node: LiteElement, outer: Transform, glyphs: Glyph[]): Glyph[] {
  const attribute = (name: string) => adaptor.getAttribute(node, name) as string | undefined;
  const transform = compose(outer, transformOf(attribute('transform')));
  const [x, y, width, height] = ['x', 'y', 'width', 'height'].map((name) => Number(attribute(name) ?? 0));
  if (node.kind === 'path' && attribute('d')) glyphs.push({ transform, outline: attribute('d') as string });
  else if (node.kind === 'rect') glyphs.push({ transform, outline: `M${x} ${y}h${width}v${height}h${-width}Z` });
  else if (node.kind === 'text') glyphs.push({ transform, character: adaptor.textContent(node) });
  else if (node.kind === 'g' || node.kind === 'svg') {
    const inner = node.kind === 'svg' ? compose(transform, windowOf(node, x, y)) : transform;
    for (const child of node.children) collect(child as LiteElement, inner, glyphs);
  }
  return glyphs;
}

export function render(tex: string): Typeset {
  const svg = adaptor.firstChild(
    page.convert(withSmallCapitals(tex), { display: false }) as LiteElement,
  ) as LiteElement;
  const [, top, width, height] = (adaptor.getAttribute(svg, 'viewBox') as string)
    .split(' ')
    .map((value) => Number(value) / 1000);
  const glyphs = svg.children.flatMap((child) => collect(child as LiteElement, [0.001, 0, 0, 0.001, 0, 0], []));
  return { glyphs, width, ascent: -top, descent: height + top };
}
