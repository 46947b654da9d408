import { RefreshCw } from "lucide-react";
import { type InheritedSource, useOp, useOpMutation } from "@/api";
import { plural } from "@/lib/format";
import { useProject } from "@/lib/project";
import { Badge, Button, Dialog, Loading, ProblemList, Switch, VisibleText } from "@/ui";
import { transportNames } from "./labels";

function Source({ source }: { source: InheritedSource }) {
  const { id, tool, enabled, files, servers, problems } = source;
  const inherit = useOpMutation("servers.setInherited");
  return (
    <section aria-label={tool} className="flex flex-col gap-2 px-3 py-2.5">
      <div className="flex items-start gap-3">
        <Switch
          className="min-w-0 flex-1"
          checked={enabled}
          onChange={(on) => inherit.mutate({ id, enabled: on })}
          label={<span className={files.length > 0 ? "font-medium" : "text-muted"}>Inherit {tool} MCP servers</span>}
          hint={files.length > 0 && <code className="wrap-anywhere text-xs">{files.join(", ")}</code>}
        />
        <span className="shrink-0 text-faint text-sm leading-5">
          {files.length > 0 ? plural(servers.length, "server") : "No settings found"}
        </span>
      </div>
      {servers.length > 0 && (
        <ul aria-label={`Servers of ${tool}`} className="ml-9 divide-y rounded-md border bg-sunken">
          {servers.map((server) => (
            <li key={server.name} className="flex h-8 items-center gap-3 px-3">
              <span title={server.name} className="w-28 shrink-0 truncate font-medium">
                <VisibleText text={server.name} />
              </span>
              <span className="w-9 shrink-0 text-muted text-sm">{transportNames[server.transport]}</span>
              <code title={server.target} className="min-w-0 flex-1 truncate text-faint text-sm">
                <VisibleText text={server.target} />
              </code>
              {!server.enabled && <Badge>Off</Badge>}
              {server.shadowed_by && <Badge>Shadowed by {server.shadowed_by}</Badge>}
            </li>
          ))}
        </ul>
      )}
      {problems.length > 0 && (
        <div className="ml-9">
          <ProblemList problems={problems} />
        </div>
      )}
    </section>
  );
}

export function InheritDialog({ onClose }: { onClose: () => void }) {
  const { data, error, isFetching, refetch } = useOp("servers.inherited", { project: useProject() }, { fresh: true });
  const foundFirst = data?.toSorted((a, b) => Math.sign(b.files.length) - Math.sign(a.files.length));
  return (
    <Dialog
      size="lg"
      title="Inherit from other tools"
      description="For all your projects. Their files are only read, and no server starts until you accept it."
      onClose={onClose}
      footer={
        <>
          <Button
            variant="ghost"
            icon={RefreshCw}
            busy={isFetching}
            className="mr-auto -ml-2.5"
            onClick={() => refetch()}
          >
            Refresh preview
          </Button>
          <Button onClick={onClose}>Done</Button>
        </>
      }
    >
      {foundFirst && !error ? (
        <div className="divide-y rounded-lg border">
          {foundFirst.map((source) => (
            <Source key={source.id} source={source} />
          ))}
        </div>
      ) : (
        <Loading error={error} />
      )}
    </Dialog>
  );
}
