import { createContext, type ReactNode, use } from 'react';

interface Standing {
  /** It does not answer the settings in force. */
  old: boolean;
  /** Warnings that go with every table that is copied from it. */
  notes: readonly string[];
}

const StandingContext = createContext<Standing>({ old: false, notes: [] });

export const useStanding = () => use(StandingContext);

/** Whatever shows something computed. While that is old it is faded and marked, and cannot be exported. */
export function Result({ old = false, notes = [], children }: Partial<Standing> & { children: ReactNode }) {
  const outer = useStanding();
  const isFirst = old && !outer.old;
  return (
    <StandingContext value={{ old: old || outer.old, notes: [...outer.notes, ...notes] }}>
      <div className="result" data-old={isFirst ? '' : undefined}>
        {isFirst && <span className="old-mark">Out of date</span>}
        {children}
      </div>
    </StandingContext>
  );
}
