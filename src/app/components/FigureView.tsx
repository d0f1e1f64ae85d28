import { useEffect, useMemo, useRef, useState } from 'react';
import type { Figure } from '../../api/figures';
import { figureWorker } from '../workspace/engine';
import { useTheme } from '../workspace/theme';
import { useAsync } from '../workspace/use-job';
import { FigureExport } from './FigureExport';
import { FigurePointer, type PointerActions } from './FigurePointer';
import { Notices } from './status';

/** On a large screen a figure grows only this much, so that its type stays in proportion to the page's. */
const MAX_SCALE = 1.7;

function useSize() {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useEffect(() => {
    const observer = new ResizeObserver(
      ([
        {
          contentRect: { width, height },
        },
      ]) => setSize({ width, height }),
    );
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
}

/** `figure` must keep its identity while it is unchanged. `name` is for exported files. */
export function FigureView({ figure, name, ...actions }: PointerActions & { figure: Figure; name: string }) {
  const theme = useTheme();
  const [frame, size] = useSize();
  const canvas = useRef<HTMLDivElement>(null);
  const request = useMemo(() => ({ figure, theme }), [figure, theme]);
  const { value, error, pending } = useAsync(request, (options) =>
    Promise.all([figureWorker().scene(options, figure, theme), import('./plotly')]),
  );
  const [scene, plotly] = value ?? [];
  const scale = scene ? Math.min(MAX_SCALE, size.width / scene.width, size.height / scene.height) : 0;
  const [drawn, setDrawn] = useState<typeof scene>();

  useEffect(() => {
    if (canvas.current && scene && scale * Math.min(scene.width, scene.height) > 20)
      void plotly?.draw(canvas.current, scene, scale).then(() => setDrawn(scene));
  }, [scene, scale, plotly]);
  useEffect(() => {
    const element = canvas.current;
    return () => {
      if (element) plotly?.erase(element);
    };
  }, [plotly]);

  return (
    <figure className="figure" aria-busy={pending || (!error && drawn !== scene)}>
      <div className="figure-frame" ref={frame}>
        {error && <p role="alert">{error}</p>}
        <div
          className="figure-page"
          hidden={Boolean(error)}
          style={scene && { width: scale * scene.width, height: scale * scene.height }}
        >
          {/* oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- plotly draws into this element. */}
          <div ref={canvas} role="img" aria-label={scene?.description ?? 'Figure'} />
          {scene && <FigurePointer panels={scene.panels} scale={scale} {...actions} />}
        </div>
      </div>
      {scene && scene.notices.length > 0 && <Notices notices={scene.notices} />}
      <FigureExport figure={figure} name={name} />
    </figure>
  );
}

/** A figure of a result, built again only when the result changes. */
export function FigureOf<T>({
  value,
  build,
  name,
}: {
  value: T | undefined;
  build: (value: T) => Figure;
  name: string;
}) {
  // oxlint-disable-next-line react/exhaustive-deps -- `build` is a new closure on every render; `name` tells one figure from another.
  const figure = useMemo(() => (value === undefined ? undefined : build(value)), [value, name]);
  return figure ? <FigureView figure={figure} name={name} /> : null;
}
