import { z } from 'zod';

// zod would otherwise compile its checks with `Function`, which the page's security policy forbids.
z.config({ jitless: true });

export { z };
