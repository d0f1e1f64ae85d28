export type Grade = 'good' | 'marginal' | 'bad';

export interface Finding {
  grade: Grade;
  text: string;
}

/** A finding that explains others, with what to do about it. */
export interface Cause extends Finding {
  remedy: string;
}

export function worstGrade(findings: readonly Finding[]): Grade {
  return (['bad', 'marginal'] as const).find((grade) => findings.some((finding) => finding.grade === grade)) ?? 'good';
}

export const rounded = (value: number) => `${+value.toPrecision(value < 1 ? 2 : 3)}`;
