import { createContext, type ReactNode, useContext } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { isWebLink, openURL } from "@/api/desktop";

export interface MarkdownProps {
  text: string;
  /** Makes checklists tickable, and receives the whole text with that one box changed. */
  onChange?: (text: string) => void;
}

const Source = createContext<MarkdownProps>({ text: "" });
const ItemOffset = createContext(0);

function Link({ href = "", children }: { href?: string; children?: ReactNode }) {
  if (!isWebLink(href)) return <span title={href}>{children}</span>;
  return (
    <a
      href={href}
      title={href}
      rel="noreferrer"
      onAuxClick={(event) => event.preventDefault()}
      onClick={(event) => {
        event.preventDefault();
        openURL(href);
      }}
    >
      {children}
    </a>
  );
}

function TaskBox({ checked }: { checked?: boolean }) {
  const { text, onChange } = useContext(Source);
  const mark = text.indexOf("[", useContext(ItemOffset)) + 1;
  return (
    <input
      type="checkbox"
      aria-label={/.*/.exec(text.slice(mark + 2))?.[0].trim() || "Task"}
      checked={!!checked}
      disabled={!onChange}
      onChange={() => onChange?.(text.slice(0, mark) + (checked ? " " : "x") + text.slice(mark + 1))}
    />
  );
}

const components: Components = {
  a: Link,
  img: ({ src, alt }) => <Link href={src}>Image: {alt || src}</Link>,
  input: TaskBox,
  li: ({ node, className, children }) => (
    <li className={className}>
      <ItemOffset value={node?.position?.start.offset ?? 0}>{children}</ItemOffset>
    </li>
  ),
};

const plugins = [remarkGfm];

export default function MarkdownBody(props: MarkdownProps) {
  return (
    <Source value={props}>
      <div className="prose">
        <ReactMarkdown remarkPlugins={plugins} components={components}>
          {props.text}
        </ReactMarkdown>
      </div>
    </Source>
  );
}
