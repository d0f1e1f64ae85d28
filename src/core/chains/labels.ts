import type { Parameter } from './chain';

const GREEK =
  'alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega'.split(
    ' ',
  );

/** Commands that only set type. A label with any other, such as \input, is not trusted. */
const COMMANDS = new Set([
  ...GREEK,
  ...`rm it bf sf cal mathrm mathit mathbf mathsf mathtt mathcal mathbb boldsymbol text textrm textit textbf textsf texttt mbox operatorname
    ln log exp sin cos tan sinh cosh tanh arcsin arccos arctan min max frac tfrac sqrt sum prod int partial nabla infty ell hbar prime dagger
    ast star times cdot pm mp sim simeq approx propto equiv le leq ge geq ne neq lt gt to rightarrow circ odot oplus otimes perp parallel bullet
    bar hat tilde dot ddot vec overline widehat widetilde left right big Big bigl bigr langle rangle vert mid quad qquad ldots dots backslash land lor lnot
    lesssim gtrsim ll gg in cup cap cong dfrac mathscr mathfrak textsc textnormal textup emph tt underline check breve mathring lg det dim lim
    bigg Bigg Bigl Bigr biggl biggr lvert rvert lVert rVert Vert lbrace rbrace lbrack rbrack leftarrow Rightarrow uparrow downarrow varsigma
    varkappa varOmega varDelta varPhi Re Im triangle diamond bigodot angle displaystyle textstyle scriptstyle over cdots colon`.split(
    /\s+/,
  ),
]);

const PACKAGES = { amsmath: /^/, amssymb: /\\(mathbb|mathfrak|lesssim|gtrsim|varkappa)/, mathrsfs: /\\mathscr/ };

/** The LaTeX packages that these formulas need. */
export const packagesFor = (tex: string) =>
  Object.entries(PACKAGES).flatMap(([name, uses]) => (uses.test(tex) ? name : []));

const MAX_LABEL = 300;

export function isSafeTex(tex: string): boolean {
  const bare = tex.replace(/\\[^a-zA-Z]/g, (escaped) => (/[()[\]\\]/.test(escaped[1]) ? '$' : ' '));
  let depth = 0;
  for (const character of bare) if ((depth += character === '{' ? 1 : character === '}' ? -1 : 0) < 0) return false;
  const commands = [...bare.matchAll(/\\([a-zA-Z]*)/g)].map(([, name]) => name);
  return (
    depth === 0 &&
    tex.length <= MAX_LABEL &&
    !/[$%#&\r\n]|\^\^/.test(bare) &&
    commands.every((name) => COMMANDS.has(name))
  );
}

/** Any text, as LaTeX for maths mode that shows it literally. */
export function textTex(text: string): string {
  const symbols: Record<string, string> = {
    '\\': '\\backslash ',
    '^': '\\hat{\\ }',
    '~': '\\sim ',
    '<': '<',
    '>': '>',
    '|': '|',
  };
  const pieces = text
    .replace(/\s+/g, ' ')
    .slice(0, MAX_LABEL)
    .split(/([\\^~<>|_{}$%#&])/)
    .filter(Boolean);
  return pieces
    .map((piece) =>
      /^[_{}$%#&]$/.test(piece) ? `\\${piece}` : Object.hasOwn(symbols, piece) ? symbols[piece] : `\\text{${piece}}`,
    )
    .join('');
}

/** The parameter's label if it has one that is safe, and otherwise its name. */
export function texOf({ name, label }: Pick<Parameter, 'name' | 'label'>): string {
  if (label && isSafeTex(label)) return label;
  const short = name.replace(/^\w+--/, '');
  const [, head, index] = /^([a-zA-Z]+)_?(\d*)$/.exec(short) ?? [];
  if (head && (head.length === 1 || GREEK.includes(head)))
    return `${head.length > 1 ? '\\' : ''}${head}${index ? `_{${index}}` : ''}`;
  return textTex(short);
}
