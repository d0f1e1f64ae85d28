export const EXAMPLE_IDS = ['chain', 'experiments', 'survey', 'table1'] as const;
export type ExampleId = (typeof EXAMPLE_IDS)[number];
