export interface Progress {
  stage: string;
  /** From 0 to 1, where the stage's length is known. */
  fraction?: number;
}

/** Long work awaits this between slices. It reports progress, and rejects once the job is cancelled. */
export type Checkpoint = (stage: string, fraction?: number) => Promise<void> | void;

export const uninterrupted: Checkpoint = () => {};
