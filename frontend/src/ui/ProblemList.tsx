import { CircleAlert, TriangleAlert } from "lucide-react";
import type { Problem } from "@/api/types.gen";

const place = ({ file, line }: Problem) => (line ? `${file}:${line}` : file);

/** Faults in files, each with its place. With onOpen, the place is a link. */
export function ProblemList({ problems, onOpen }: { problems: Problem[]; onOpen?: (problem: Problem) => void }) {
  if (problems.length === 0) return null;
  const unique = new Map(problems.map((problem) => [place(problem) + problem.message, problem]));
  return (
    <ul aria-label="Problems" className="flex flex-col gap-1">
      {[...unique].map(([key, problem]) => (
        <li key={key} className="flex items-start gap-2">
          {problem.warning ? (
            <TriangleAlert role="img" aria-label="Warning" className="mt-[3px] text-muted" />
          ) : (
            <CircleAlert role="img" aria-label="Error" className="mt-[3px] text-danger" />
          )}
          <span className="wrap-anywhere min-w-0">
            {onOpen ? (
              <button type="button" className="font-mono text-sm underline" onClick={() => onOpen(problem)}>
                {place(problem)}
              </button>
            ) : (
              <code className="text-sm">{place(problem)}</code>
            )}{" "}
            <span className="ml-1">{problem.message}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}
