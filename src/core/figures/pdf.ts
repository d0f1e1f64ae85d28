import { joinBytes } from '../formats/files';
import { pathData, type Scene } from './scene';
import { COLUMN_WIDTHS, type Columns, FALLBACK_SIZE } from './svg';

/** Labels are outlines, so the file needs no font. A character that the maths fonts lack is set in Times if it is Latin-1. */
export async function toPdf(scene: Scene, columns: Columns): Promise<Uint8Array<ArrayBuffer>> {
  const pdfkit = await import('pdfkit');
  const PdfDocument = pdfkit.default;
  // pdfkit's browser build carries no font metrics until they are registered.
  const { registerStdFonts } = pdfkit as { registerStdFonts?: (font: unknown) => void };
  registerStdFonts?.((await import('pdfkit/standard-fonts/TimesRoman')).default);
  const scale = COLUMN_WIDTHS[columns] / scene.width;
  const pdf = new PdfDocument({
    size: [scale * scene.width, scale * scene.height],
    margin: 0,
    font: '',
    info: { Title: scene.description, Subject: scene.sources?.join('\n') ?? '', Creator: 'normalite' },
  });
  const chunks: Uint8Array[] = [];
  pdf.on('data', (chunk: Uint8Array) => chunks.push(chunk));
  const written = new Promise((resolve) => pdf.on('end', resolve));

  pdf.scale(scale).lineJoin('round').rect(0, 0, scene.width, scene.height).fill(scene.background);
  for (const shape of scene.shapes) {
    const { fill, stroke, width = 1, dash, opacity = 1 } = shape;
    pdf.save().opacity(opacity).lineWidth(width);
    if (dash) pdf.dash(dash[0], { space: dash[1] });
    if (fill) pdf.fillColor(fill).path(pathData(shape)).fill();
    else
      pdf
        .strokeColor(stroke ?? 'black')
        .path(pathData(shape))
        .stroke();
    pdf.restore();
  }
  for (const { colour, glyphs } of scene.labels) {
    pdf.fillColor(colour);
    for (const glyph of glyphs) {
      pdf.save().transform(...glyph.transform);
      if ('outline' in glyph) pdf.path(glyph.outline).fill();
      else
        pdf
          .font('Times-Roman', FALLBACK_SIZE)
          .text(glyph.character.replace(/[^ -ÿ]/g, '?'), 0, 0, { lineBreak: false, baseline: 'alphabetic' });
      pdf.restore();
    }
  }
  pdf.end();
  await written;
  return joinBytes(chunks);
}
