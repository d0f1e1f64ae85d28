import { type ChangeEvent, useRef } from 'react';
import { takeFiles } from '../workspace/dropping';

function take({ target }: ChangeEvent<HTMLInputElement>): void {
  const files = Array.from(target.files ?? [], (file) => ({ path: file.webkitRelativePath || file.name, blob: file }));
  target.value = '';
  void takeFiles(files);
}

export function FileButtons({ labels, primary }: { labels: [files: string, folder: string]; primary?: boolean }) {
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  return (
    <div className="buttons">
      <button type="button" className={primary ? 'primary' : undefined} onClick={() => files.current?.click()}>
        {labels[0]}
      </button>
      <button type="button" onClick={() => folder.current?.click()}>
        {labels[1]}
      </button>
      <input ref={files} type="file" multiple hidden onChange={take} />
      <input ref={folder} type="file" hidden onChange={take} {...{ webkitdirectory: '' }} />
    </div>
  );
}
