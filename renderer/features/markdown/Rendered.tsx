import { createContext, memo, use, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { CodeBlock } from './CodeBlock';
import { FileLink } from './FileLink';

const SessionId = createContext('');

function Link({ href = '', children }: { href?: string; children?: ReactNode }) {
  if (!/^https?:\/\//i.test(href))
    return (
      <FileLink sessionId={use(SessionId)} target={href}>
        {children}
      </FileLink>
    );
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="text-accent underline">
      {children}
    </a>
  );
}

function InlineCode({ children }: { children?: ReactNode }) {
  return (
    <FileLink sessionId={use(SessionId)} target={typeof children === 'string' ? children : ''}>
      <code className="rounded-sm bg-active px-1 font-mono text-sm">{children}</code>
    </FileLink>
  );
}

const Heading = ({ children }: { children?: ReactNode }) => (
  <p dir="auto" className="font-semibold">
    {children}
  </p>
);

/** The library shows raw HTML as text. An image becomes a link, so that nothing is fetched until the user asks. */
const COMPONENTS: Components = {
  a: Link,
  img: ({ src, alt }) => <Link href={src}>{alt || 'image'}</Link>,
  code: InlineCode,
  pre({ node }) {
    const [code] = node?.children ?? [];
    if (code?.type !== 'element') return null;
    const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('');
    return <CodeBlock language={/language-(\S+)/.exec(String(code.properties.className))?.[1] ?? ''} text={text} />;
  },
  p: ({ children }) => (
    <p dir="auto" className="whitespace-pre-line [unicode-bidi:plaintext]">
      {children}
    </p>
  ),
  input: ({ checked }) => (checked ? '☑' : '☐'),
  ...Object.fromEntries(['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((tag) => [tag, Heading])),
};

/** A single tilde more often starts a path, or means "about". */
const PLUGINS = [[remarkGfm, { singleTilde: false }] satisfies [typeof remarkGfm, object]];

/** Every address goes to `Link`, which follows only the web's and the session's files. */
const asWritten = (url: string) => url;

export const Rendered = memo(function Rendered({ sessionId, text }: { sessionId: string; text: string }) {
  return (
    <SessionId value={sessionId}>
      <div className="markdown">
        <ReactMarkdown components={COMPONENTS} remarkPlugins={PLUGINS} urlTransform={asWritten}>
          {text}
        </ReactMarkdown>
      </div>
    </SessionId>
  );
});
