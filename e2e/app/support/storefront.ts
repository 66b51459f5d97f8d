import type { Step } from '../../support/scripted-model/script';

// A small project, and the eleven turns that the scripted model plays in it.

const route = (name: string, type: string) => `import { Router } from '../router';
import { store, type ${type} } from '../store';

export const ${name} = new Router('/${name}');

${name}.get('/', async ({ query }) => {
  const page = Number(query.page ?? 1);
  return store.${name}.list({ offset: page * 20, limit: 20 });
});

${name}.get('/:id', async ({ params }): Promise<${type}> => {
  return store.${name}.find(params.id);
});
`;

const legacyRoute = (name: string) => `import { legacy } from '../legacy';
import { store } from '../store';

legacy.on('GET', '/${name}', (request, done) => {
  store.${name}.list().then((all) => done(null, all), done);
});
`;

const routeTest = (name: string) => `import { expect, test } from 'vitest';
import { ${name} } from './${name}';

test('lists the first page of ${name}', async () => {
  const response = await ${name}.request('/');
  expect(response.status).toBe(200);
});
`;

export const STOREFRONT = {
  'README.md': '# Shop\n',
  'tsconfig.json': `{
  "compilerOptions": {
    "target": "es2023",
    "module": "preserve",
    "moduleResolution": "bundler",
    "strict": true,
    "jsx": "react-jsx",
    "paths": { "@/*": ["./src/*"] }
  },
  "include": ["src"]
}
`,
  'src/legacy.ts': "import { EventEmitter } from 'node:events';\n\nexport const legacy = new EventEmitter();\n",
  'src/server.ts': `import { serve } from './router';
import { legacy } from './legacy';
import { routes } from '@/routes';

const port = Number(process.env.PORT ?? 3000);

export const server = serve(routes, { port });
console.log(\`Listening on \${port}\`);
`,
  'src/routes/users.ts': legacyRoute('users'),
  'src/routes/orders.ts': legacyRoute('orders'),
  'src/routes/cart.ts': legacyRoute('cart'),
};

const write = (path: string, text: string): Step => ({ verb: 'write', path, text });
const rewrite = (path: string, text: string): Step[] => [{ verb: 'read', path }, write(path, text)];
const sh = (command: string): Step => ({ verb: 'sh', command });

const pagedOrders = route('orders', 'Order').replace('page * 20', '(page - 1) * 20');
const checkedOrders = pagedOrders.replace(
  '  return store.orders.find(params.id);',
  '  const order = await store.orders.find(params.id);\n  if (!order) throw orders.notFound(`No order ${params.id}`);\n  return order;',
);

export const TURNS: { prompt: string; steps: Step[]; reply: string }[] = [
  {
    prompt: 'Move the users route to the new router',
    steps: rewrite('src/routes/users.ts', route('users', 'User')),
    reply: 'The users route now uses Router.',
  },
  {
    prompt: 'Add tests for it',
    steps: [write('src/routes/users.test.ts', routeTest('users'))],
    reply: 'I added a test for the first page of users.',
  },
  {
    prompt: 'Now the orders route',
    steps: rewrite('src/routes/orders.ts', route('orders', 'Order')),
    reply: 'Orders are on the new router as well.',
  },
  {
    prompt: 'Tests for orders too',
    steps: [write('src/routes/orders.test.ts', routeTest('orders'))],
    reply: 'Orders have the same test now.',
  },
  {
    prompt: 'Why is the cart handler async?',
    steps: [],
    reply: 'It waits for the store, which reads from the database.',
  },
  {
    prompt: 'Move the cart route',
    steps: rewrite('src/routes/cart.ts', route('cart', 'Item')),
    reply: 'That was the last route on the old router.',
  },
  {
    prompt: 'Add cart tests',
    steps: [write('src/routes/cart.test.ts', routeTest('cart'))],
    reply: 'The cart is covered.',
  },
  { prompt: 'Remove the old router', steps: [sh('rm src/legacy.ts')], reply: 'I deleted src/legacy.ts.' },
  {
    prompt: 'Tidy up anything left over',
    steps: [
      sh(
        `sed -i -e 's/"bundler"/"node"/' -e '/"paths"/d' -e 's/"react-jsx",/"react-jsx"/' tsconfig.json && sed -i /legacy/d src/server.ts`,
      ),
    ],
    reply: 'I simplified the compiler options and removed an unused import.',
  },
  {
    prompt: 'Fix the off-by-one in pagination',
    steps: rewrite('src/routes/orders.ts', pagedOrders),
    reply: 'Page 1 now starts at the first order.',
  },
  {
    prompt: 'Return 404 for unknown orders',
    steps: rewrite('src/routes/orders.ts', checkedOrders),
    reply: 'Unknown order ids now answer 404 with a JSON body.',
  },
];
