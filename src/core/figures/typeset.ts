import { textTex } from '../chains/labels';
import { once } from '../numerics/once';
import { compose, type Glyph } from './scene';

/** In ems, from the left end of the baseline, with y downwards. */
export interface Typeset {
  glyphs: Glyph[];
  width: number;
  ascent: number;
  descent: number;
  /** The LaTeX could not be read, and is shown as it was typed. */
  failed?: boolean;
}

export type Typesetter = (tex: string) => Typeset;

function beside(parts: readonly Typeset[]): Typeset {
  let width = 0;
  const glyphs = parts.flatMap((part) => {
    const left = width;
    width += part.width;
    return part.glyphs.map((glyph) => ({ ...glyph, transform: compose([1, 0, 0, 1, left, 0], glyph.transform) }));
  });
  return {
    glyphs,
    width,
    ascent: Math.max(...parts.map(({ ascent }) => ascent)),
    descent: Math.max(...parts.map(({ descent }) => descent)),
  };
}

/** MathJax is large, so it loads when the first figure needs it. LaTeX that it cannot read is shown as text. */
export const loadTypesetter = once(async (): Promise<Typesetter> => {
  const { render } = await import('./mathjax');
  const known = new Map<string, Typeset>();
  const set = (tex: string): Typeset => {
    // Tick labels are many, and are made of few characters.
    if (/^[-\d.]{2,}$/.test(tex)) return beside(tex.split('').map(typeset));
    try {
      return render(tex);
    } catch {
      return { ...render(textTex(tex.replace(/[^ -~]/g, '?'))), failed: true };
    }
  };
  const typeset = (tex: string): Typeset => {
    const result = known.get(tex) ?? set(tex);
    known.set(tex, result);
    return result;
  };
  return typeset;
});
