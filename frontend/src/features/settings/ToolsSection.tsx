import { useOp, useOpMutation } from "@/api";
import { useProject } from "@/lib/project";
import { Loading, Section, Switch } from "@/ui";
import { Row, Rows } from "./Row";

export function ToolsSection() {
  const project = useProject();
  const { data, error } = useOp("projects.tools", { project }, { fresh: true });
  const allow = useOpMutation("projects.allowTools");
  const shorten = (path: string) => (path.startsWith(`${project}/`) ? path.slice(project.length + 1) : path);
  const found = data && [
    ...data.path.map(shorten),
    ...data.managers.map(({ name, path }) => `${shorten(path)}, through ${name}`),
  ];
  return (
    <Section
      title="The project's tools"
      description="Runs find the virtualenv, node_modules/.bin and the versions that their folder selects."
    >
      {!data || !found ? (
        <Loading error={error} label="Looking for tools" />
      ) : (
        <Rows>
          <Row
            title="Prefer them outside the sandbox"
            hint="Actions and lines that you approve then take the project's python or node before the system's. Turn it on only if you trust the repository."
          >
            <Switch
              hideLabel
              label="Prefer the project's tools outside the sandbox"
              checked={data.allowed}
              onChange={(allowed) => allow.mutate({ project, allowed })}
            />
          </Row>
          <div className="px-4 py-2.5 text-muted text-sm">
            {found.length === 0 ? (
              "None in the project's root. A folder below it may have its own."
            ) : (
              <pre className="wrap-anywhere whitespace-pre-wrap">{found.join("\n")}</pre>
            )}
          </div>
        </Rows>
      )}
    </Section>
  );
}
