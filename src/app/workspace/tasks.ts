import { create } from 'zustand';
import type { Progress } from '../../api/notices';
import { messageOf } from '../../api/notices';
import type { RunOptions } from '../../api/session';
import { isCancelled } from '../../workers/jobs';
import { BY_USER } from './engine';
import { say } from './store';

export interface Task {
  title: string;
  progress?: Progress;
  cancel: () => void;
}

export const useTasks = create<{ tasks: Map<AbortController, Task> }>(() => ({ tasks: new Map() }));

/** Runs something that the user started, with progress and a way to cancel. A failure becomes a message. */
export async function task(title: string, work: (options: RunOptions) => Promise<unknown>): Promise<void> {
  const controller = new AbortController();
  const show = (progress?: Progress) =>
    useTasks.setState(({ tasks }) => ({
      tasks: new Map(tasks).set(controller, { title, progress, cancel: () => controller.abort(BY_USER) }),
    }));
  show();
  try {
    await work({ signal: controller.signal, onProgress: show });
  } catch (error) {
    if (!isCancelled(error) && !controller.signal.aborted) say('warning', messageOf(error));
  } finally {
    useTasks.setState(({ tasks }) => ({ tasks: new Map([...tasks].filter(([other]) => other !== controller)) }));
  }
}

/** The same, unless it is under way already. */
export async function soleTask(title: string, work: (options: RunOptions) => Promise<unknown>): Promise<void> {
  if (![...useTasks.getState().tasks.values()].some((running) => running.title === title)) await task(title, work);
}

export function download(name: string, content: BlobPart, type = 'application/octet-stream'): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
