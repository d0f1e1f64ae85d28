import { useState } from 'react';
import type { LessonId } from '../../../api/content';
import { LESSONS } from '../../../api/content';
import { FigureView } from '../../components/FigureView';
import { Result } from '../../components/Result';
import { JobStatus } from '../../components/status';
import { useAnswer } from '../../workspace/queries';
import { useTab } from '../../workspace/store';

function LessonPage({ id }: { id: LessonId }) {
  const lesson = LESSONS[id];
  const [place, setPlace] = useState(0);
  const [positions, setPositions] = useState<Record<string, number>>({});
  const step = lesson.steps[place];
  const values = Object.fromEntries(
    Object.entries(lesson.sliders).map(([name, { start, shown = Number }]) => [name, shown(positions[name] ?? start)]),
  );
  const job = useAnswer({ kind: 'lesson', id, values, sliders: step.sliders });
  return (
    <>
      <section className="lesson" aria-label="Lesson">
        <nav className="lesson-list" aria-label="Lessons">
          {Object.entries(LESSONS).map(([lessonId, { title }], k) => (
            <a
              key={lessonId}
              href={`#learn/${lessonId}`}
              aria-label={title}
              title={title}
              aria-current={lessonId === id ? 'page' : undefined}
            >
              Lesson {k + 1}
            </a>
          ))}
        </nav>
        <h1>{lesson.title}</h1>
        <p aria-live="polite">{step.text}</p>
        {step.sliders.map((name) => {
          const {
            label,
            range: [min, max, size],
            start,
          } = lesson.sliders[name];
          return (
            <label key={name} className="slider">
              <span>{label}</span>
              <span aria-hidden="true">{values[name]}</span>
              <input
                type="range"
                min={min}
                max={max}
                step={size}
                value={positions[name] ?? start}
                aria-valuetext={`${values[name]}`}
                onChange={({ target }) => setPositions({ ...positions, [name]: target.valueAsNumber })}
              />
            </label>
          );
        })}
        <Result old={job.old}>
          <dl>
            {job.value?.readouts.flatMap(([label, value]) => [
              <dt key={label}>{label}</dt>,
              <dd key={`${label} value`}>{value}</dd>,
            ])}
          </dl>
        </Result>
        <div className="buttons">
          <button type="button" data-repeats disabled={place === 0} onClick={() => setPlace(place - 1)}>
            Back
          </button>
          <button type="button" className="quiet" onClick={() => setPositions({})}>
            Reset sliders
          </button>
          <button
            type="button"
            className="primary"
            data-repeats
            disabled={place === lesson.steps.length - 1}
            onClick={() => setPlace(place + 1)}
          >
            Next ({place + 1} of {lesson.steps.length})
          </button>
        </div>
      </section>
      <main className="stage">
        <JobStatus jobs={[job]} />
        <div className="panel side-by-side">
          <Result old={job.old}>
            {(step.figures ?? [0]).map(
              (k, slot) =>
                job.value?.figures[k] && <FigureView key={slot} figure={job.value.figures[k]} name={`lesson_${id}`} />,
            )}
          </Result>
        </div>
      </main>
    </>
  );
}

export default function Learn() {
  const id = useTab('learn', LESSONS) ?? 'spectrum';
  return <LessonPage key={id} id={id} />;
}
