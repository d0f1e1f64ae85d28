import { create } from 'zustand';
import type { ThemeName } from '../../api/figures';

const KEY = 'normalite-theme';

const initial = (): ThemeName =>
  (localStorage.getItem(KEY) ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light')) === 'dark'
    ? 'dark'
    : 'light';

export const useTheme = create<ThemeName>(initial);

export function toggleTheme(): void {
  useTheme.setState((theme) => (theme === 'dark' ? 'light' : 'dark'), true);
  localStorage.setItem(KEY, useTheme.getState());
}
