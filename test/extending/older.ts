// For tests only. It goes in src/core/theory/extensions, and adds a free time to the age.
import { type Extension, free } from '../model';

export const older: Extension = {
  id: 'older',
  title: 'extra time',
  free: [free('extra', 0, 0.1, -5, 5)],
  after: [['age', 'age + extra']],
};
