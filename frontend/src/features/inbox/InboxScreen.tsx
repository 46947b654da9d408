import { CheckCheck, ChevronRight, FileDiff, SquareTerminal, Unplug, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { ParkedRequest, Project } from "@/api";
import { headline, shown, subject } from "@/features/approval";
import { StuckLanding } from "@/features/landing";
import { WorkItem } from "@/features/queue";
import { TerminalItem } from "@/features/terminals";
import { baseName, plural } from "@/lib/format";
import { navigate, useRoute } from "@/lib/route";
import { Ago, Badge, Button, EmptyState, Loading, Section, Tabs, VisibleText } from "@/ui";
import { History } from "./History";
import { QuestionItem } from "./QuestionItem";
import { useWaiting } from "./waiting";

const row = "flex w-full items-center gap-3 px-3 py-2.5 text-left hover:bg-sunken dark:hover:bg-raised";
const mark = "box-content rounded-md bg-needs-soft p-[7px] text-needs";

function RequestItem({ request }: { request: ParkedRequest }) {
  const Icon = request.command ? SquareTerminal : Wrench;
  return (
    <li>
      <button type="button" className={row} onClick={() => shown.set(request.id)}>
        <Icon className={mark} />
        <span className="min-w-0 flex-1">
          <code className="block truncate text-sm leading-5">
            <VisibleText text={subject(request).slice(0, 300)} />
          </code>
          <span className="block truncate text-muted text-sm">
            {[headline(request), baseName(request.project), request.card].filter(Boolean).join(" · ")}
          </span>
        </span>
        {!request.waiting && <Badge icon={Unplug}>No caller waiting</Badge>}
        <span className="text-faint text-sm">
          <Ago time={request.created_at} />
        </span>
        <ChevronRight className="text-faint" />
      </button>
    </li>
  );
}

function ReviewItem({ project }: { project: Project }) {
  return (
    <li>
      <button type="button" className={row} onClick={() => navigate({ project: project.root, screen: "review" })}>
        <FileDiff className={mark} />
        <span className="min-w-0 flex-1">
          <span className="block truncate font-medium">
            {plural(project.changes, "change")} in {project.name}
          </span>
          <span className="block text-muted text-sm">Made outside Runboard, and inactive until you accept</span>
        </span>
        <ChevronRight className="text-faint" />
      </button>
    </li>
  );
}

function Group({ title, children }: { title: string; children: ReactNode[] }) {
  if (children.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="divide-y overflow-hidden rounded-lg border">{children}</ul>
    </Section>
  );
}

function Waiting() {
  const { requests, questions, terminals, stuck, work, reviews, total, error } = useWaiting();
  if (error) return <Loading error={error} />;
  if (total === 0) {
    const connect = <Button onClick={() => navigate({ screen: "connect" })}>Connect an agent</Button>;
    return (
      <EmptyState icon={CheckCheck} title="Nothing needs you" actions={connect}>
        Commands that no rule covers, agents' questions, finished work and changes to review arrive here, from every
        open project.
      </EmptyState>
    );
  }
  return (
    <div className="mx-auto flex w-full max-w-[800px] flex-col gap-6 p-8">
      <Group title="Requests">
        {requests.map((request) => (
          <RequestItem key={request.id} request={request} />
        ))}
      </Group>
      <Group title="In terminals">
        {terminals.map((agent) => (
          <TerminalItem key={agent.id} agent={agent} markClass={mark} />
        ))}
      </Group>
      <Group title="Questions">
        {questions.map((open) => (
          <QuestionItem key={`${open.project} ${open.card.key} ${open.question.id}`} {...open} markClass={mark} />
        ))}
      </Group>
      <Group title="Did not land">
        {stuck.map((landing) => (
          <StuckLanding key={landing.id} landing={landing} markClass={mark} />
        ))}
      </Group>
      <Group title="Work">
        {work.map((item) => (
          <WorkItem key={`${item.project} ${item.card}`} work={item} markClass={mark} />
        ))}
      </Group>
      <Group title="Changes to review">
        {reviews.map((project) => (
          <ReviewItem key={project.root} project={project} />
        ))}
      </Group>
    </div>
  );
}

export default function InboxScreen() {
  const tab = useRoute().item === "history" ? "history" : "waiting";
  const tabs = [
    { id: "waiting", title: "Needs you", count: useWaiting().total },
    { id: "history", title: "History" },
  ];
  return (
    <Tabs label="Inbox" tabs={tabs} value={tab} onChange={(item) => navigate({ item }, { replace: true })}>
      {tab === "history" ? <History /> : <Waiting />}
    </Tabs>
  );
}
