import { CircleAlert, RotateCw } from "lucide-react";
import { queryClient, useOp, useOpMutation } from "@/api";
import { baseName, plural } from "@/lib/format";
import { useProject } from "@/lib/project";
import { Ago, Button, Callout, Loading, Section, StateLabel } from "@/ui";
import { Row, Rows } from "./Row";

export function EnvironmentSection() {
  const project = useProject();
  const { data, error } = useOp("projects.environment", { project }, { fresh: true });
  const capture = useOpMutation("projects.refreshEnvironment", {
    onSuccess: (captured) => queryClient.setQueryData(["projects.environment", { project }], captured),
  });
  const missing = data?.programs.filter(({ path }) => !path).map(({ name }) => name) ?? [];
  return (
    <Section
      title="Login environment"
      description={`Runs in ${baseName(project)} get what your login shell sets there. Refresh after installing a tool.`}
    >
      {data?.error && <Callout tone="danger">{data.error}</Callout>}
      {!data ? (
        <Loading error={error} label="Asking your shell" />
      ) : (
        <Rows>
          <Row
            title={data.shell || "No login shell"}
            hint={
              <>
                Captured <Ago time={data.captured_at} />
              </>
            }
          >
            <Button icon={RotateCw} busy={capture.isPending} onClick={() => capture.mutate({ project })}>
              Refresh
            </Button>
          </Row>
          {data.programs.length > 0 && (
            <details className="px-4 py-2.5 text-sm">
              <summary className="cursor-default text-muted">
                Rules and actions use {plural(data.programs.length, "program")}
                {missing.length > 0 && `. Not found: ${missing.join(", ")}`}
              </summary>
              <dl className="mt-2 flex flex-col gap-1">
                {data.programs.map(({ name, path }) => (
                  <div key={name} className="flex gap-4">
                    <dt className="w-32 shrink-0 truncate font-mono">{name}</dt>
                    <dd className="wrap-anywhere text-muted">
                      {path ? (
                        <code>{path}</code>
                      ) : (
                        <StateLabel icon={CircleAlert} tone="danger">
                          Not found
                        </StateLabel>
                      )}
                    </dd>
                  </div>
                ))}
              </dl>
            </details>
          )}
          <details className="px-4 py-2.5 text-muted text-sm">
            <summary className="cursor-default">PATH has {plural(data.path.length, "folder")}</summary>
            <pre className="wrap-anywhere mt-2 whitespace-pre-wrap">{data.path.join("\n")}</pre>
          </details>
        </Rows>
      )}
    </Section>
  );
}
