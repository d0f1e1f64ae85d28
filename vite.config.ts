import react from '@vitejs/plugin-react';
import type { Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { defineConfig, type ViteUserConfig } from 'vitest/config';

/** The only hosts beyond the page's own are those that a catalogue download may use. plotly sets styles inline. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data: blob:",
  "connect-src 'self' https://raw.githubusercontent.com http://127.0.0.1:* http://localhost:*",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** In builds only, since the development server runs scripts inline. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: POLICY }, injectTo: 'head-prepend' },
  ],
};

// MathJax would otherwise bundle a second font.
const resolve = { alias: [{ find: /^#default-font/, replacement: '@mathjax/mathjax-tex-font/mjs' }] };

const COMMON = { resolve, logLevel: 'warn' } as const;

const APP: ViteUserConfig = {
  ...COMMON,
  base: './',
  define: { global: 'globalThis' },
  plugins: [
    react(),
    contentSecurityPolicy,
    VitePWA({
      manifest: false,
      injectRegister: false,
      // With a fallback, the service worker would answer for every page under the app's path.
      workbox: {
        globPatterns: ['**/*'],
        maximumFileSizeToCacheInBytes: 8e6,
        clientsClaim: true,
        navigateFallback: null,
        ignoreURLParametersMatching: [/./],
      },
    }),
  ],
  worker: { format: 'es' },
  build: { outDir: 'dist/app', chunkSizeWarningLimit: 6000 },
  test: { include: ['test/**/*.test.js'], testTimeout: 120_000, hookTimeout: 120_000, isolate: false, maxWorkers: 2 },
};

/** The command line, and the library for Node. */
const NODE: ViteUserConfig = {
  ...COMMON,
  publicDir: false,
  ssr: { noExternal: true, external: ['h5wasm', 'open', 'pdfkit'] },
  build: {
    outDir: 'dist/cli',
    target: 'node20',
    // A command starts sooner with less text to parse.
    minify: true,
    rolldownOptions: {
      input: { main: 'src/cli/main.ts', worker: 'src/cli/worker.ts', library: 'src/cli/library.ts' },
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
};

const BROWSER_LIBRARY: ViteUserConfig = {
  ...COMMON,
  publicDir: false,
  build: { outDir: 'dist/browser', lib: { entry: 'src/workers/library.ts', formats: ['es'], fileName: 'library' } },
};

export default defineConfig(({ isSsrBuild, mode }) => (isSsrBuild ? NODE : mode === 'library' ? BROWSER_LIBRARY : APP));
