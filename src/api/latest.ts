/** Keeps the few results that were last asked for, by key. A job that fails or is cancelled leaves nothing behind. */
export class Latest<T> {
  private readonly entries = new Map<string, T>();

  constructor(private readonly capacity = 1) {}

  async get(key: unknown, compute: () => Promise<T> | T): Promise<T> {
    const text = JSON.stringify(key);
    const computed = this.entries.has(text) ? this.entries.get(text) : await compute();
    // Another request may have computed the same meanwhile; sharing its value shares what that has cached.
    const value = (this.entries.get(text) ?? computed) as T;
    this.entries.delete(text);
    this.entries.set(text, value);
    for (const old of [...this.entries.keys()].slice(0, Math.max(0, this.entries.size - this.capacity)))
      this.entries.delete(old);
    return value;
  }

  forget(isStale: (key: unknown) => boolean): void {
    for (const text of this.entries.keys()) if (isStale(JSON.parse(text))) this.entries.delete(text);
  }
}
