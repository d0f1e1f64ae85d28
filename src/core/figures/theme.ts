export interface Theme {
  background: string;
  ink: string;
  muted: string;
  faint: string;
  alert: string;
  /** After Okabe & Ito, so that readers with any common colour blindness can tell them apart. */
  palette: string[];
}

export const THEMES = {
  light: {
    background: '#ffffff',
    ink: '#16181d',
    muted: '#7b818c',
    faint: '#c9cdd4',
    alert: '#c2410c',
    palette: ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#7a5195', '#6b7280'],
  },
  dark: {
    background: '#14171c',
    ink: '#e9ebef',
    muted: '#959ca8',
    faint: '#454b56',
    alert: '#fb923c',
    palette: ['#3d9be0', '#f0803c', '#22b98c', '#d98cb8', '#eab308', '#7cc7f2', '#a47fc4', '#9ca3af'],
  },
} satisfies Record<string, Theme>;

export type ThemeName = keyof typeof THEMES;

export const PALETTE_NAMES = ['Blue', 'Vermilion', 'Green', 'Pink', 'Amber', 'Sky', 'Purple', 'Grey'];

/** A place in the palette, or one of the theme's neutral colours. */
export type Colour = number | 'ink' | 'muted' | 'faint' | 'alert';

export const colourIn = (theme: Theme, colour: Colour) =>
  typeof colour === 'number' ? theme.palette[colour % theme.palette.length] : theme[colour];

export const DASHES = { solid: undefined, dashed: [5, 3], dotted: [1.2, 2.2] } as const;
export type Dash = keyof typeof DASHES;

/** From `from` at 0 to `to` at 1. */
export function mix(from: string, to: string, share: number): string {
  const channel = (colour: string, k: number) => Number.parseInt(colour.slice(k, k + 2), 16);
  return `#${[1, 3, 5]
    .map((k) =>
      Math.round(channel(from, k) + share * (channel(to, k) - channel(from, k)))
        .toString(16)
        .padStart(2, '0'),
    )
    .join('')}`;
}

/** Evenly spaced stops, for a share from 0 to 1. */
export function ramp(stops: readonly string[], share: number): string {
  const place = Math.max(0, Math.min(1, share)) * (stops.length - 1);
  const below = Math.min(stops.length - 2, Math.floor(place));
  return mix(stops[below], stops[below + 1], place - below);
}

export const VIRIDIS = ['#440154', '#3b528b', '#21918c', '#5ec962', '#fde725'];
