import Anser from "anser";
import { Link2, ScrollText } from "lucide-react";
import { useState } from "react";
import { type Card, type CardDetail, useOp } from "@/api";
import { formatRoute, openLog } from "@/lib/route";
import { Ago, Button, IconButton, Part, toastError } from "@/ui";
import { CardActivity } from "../CardActivity";
import { Chip, Uncovered } from "../Chip";
import { checkOf, chipsOf, inWords, unmendedFailure } from "../checks";
import { useFacts } from "../context";
import { Picker } from "../Picker";
import { editCard } from "../writes";

const TAIL_BYTES = 800;
const TAIL_LINES = 6;
const FIRST_OTHERS = 4;

function LastFailure({ runId, name }: { runId: string; name: string }) {
  const log = useOp("runs.log", { run_id: runId, offset: -TAIL_BYTES }, { fresh: true }).data?.text;
  const lines = Anser.ansiToText(log ?? "").split(/[\r\n]+/);
  const tail = lines.filter((line) => line.trim()).slice(-TAIL_LINES);
  return (
    <figure aria-label="Last failure" className="rounded-lg border bg-sunken">
      <figcaption className="flex items-center gap-2 py-1 pr-1 pl-3 text-sm">
        <span className="shrink-0 font-medium text-danger">Last failure</span>
        <span className="flex-1 truncate text-muted">{name}</span>
        <Button size="sm" variant="ghost" onClick={() => openLog(runId)}>
          Open the log
        </Button>
      </figcaption>
      {tail.length > 0 && (
        <pre className="wrap-anywhere whitespace-pre-wrap border-t px-3 py-2 font-mono text-xs leading-[18px]">
          {tail.join("\n")}
        </pre>
      )}
    </figure>
  );
}

/** The actions that are not the card's own: the first few, and any that have a result. */
function Others({ title, card, names }: { title: string; card: Card; names: string[] }) {
  const { checks } = useFacts();
  const [all, setAll] = useState(names.length <= FIRST_OTHERS + 1);
  const shown = names.filter((name, at) => all || at < FIRST_OTHERS || checkOf(checks, card, name).state !== "never");
  return (
    <div className="flex flex-wrap items-center gap-1">
      <span className="mr-1 text-faint text-sm">{title}</span>
      {shown.map((action) => (
        <Chip key={action} card={card} action={action} />
      ))}
      {shown.length < names.length && (
        <Button size="sm" variant="ghost" onClick={() => setAll(true)}>
          {names.length - shown.length} more
        </Button>
      )}
    </div>
  );
}

export function Checks({ detail: { card, timeline } }: { detail: CardDetail }) {
  const { project, board, checks, known } = useFacts();
  const own = chipsOf(board, card, known).map((action) => checkOf(checks, card, action));
  const others = known.filter((name) => !own.some(({ action }) => action === name));
  const linked = card.actions ?? [];
  const link = (name: string) =>
    editCard(project, card.key, ({ card: { actions = [] } }) => {
      const rest = actions.filter((other) => other !== name);
      return { actions: linked.includes(name) ? rest : [...rest, name] };
    }).catch(toastError);

  const runs = timeline.flatMap(({ run }) => run ?? []);
  const failure = unmendedFailure(runs, (action) => checkOf(checks, card, action));
  const failed = own.find(({ state }) => state === "failed") ?? failure;

  const picker = (
    <Picker
      align="end"
      options={known}
      chosen={linked}
      empty="This project has no actions yet"
      onToggle={link}
      trigger={
        <Button size="sm" variant="ghost" icon={Link2} className="-mr-2">
          Link action
        </Button>
      }
    />
  );
  return (
    <Part title="Checks" aside={!card.read_only && picker}>
      {own.length + others.length === 0 && (
        <p className="text-faint">
          <a href={formatRoute({ screen: "actions", project })} className="text-accent-fg underline">
            Add an action
          </a>
          , such as the tests, and its result shows on the card.
        </p>
      )}
      {own.length > 0 && (
        <ul className="divide-y rounded-lg border">
          {own.map((check) => (
            <li key={check.action} className="flex min-h-9 items-start gap-2 py-2 pr-1.5 pl-2">
              <span className="flex max-w-[50%]">
                <Chip card={card} action={check.action} />
              </span>
              <span className="wrap-anywhere flex-1 text-muted text-sm leading-5">
                {inWords(check)}
                <Uncovered check={check} />
              </span>
              {check.at && (
                <span className="text-faint text-sm leading-5">
                  <Ago time={check.at} />
                </span>
              )}
              {check.run_id && (
                <IconButton
                  size="sm"
                  icon={ScrollText}
                  label={`Log of ${check.action}`}
                  className="-my-0.5"
                  onClick={() => openLog(check.run_id ?? "")}
                />
              )}
            </li>
          ))}
        </ul>
      )}
      <div className="-mt-1.5 empty:hidden">
        <CardActivity card={card} />
      </div>
      {failed?.run_id && <LastFailure runId={failed.run_id} name={failed.action ?? failure?.command ?? ""} />}
      {others.length > 0 && <Others title={own.length > 0 ? "Other actions" : "Actions"} card={card} names={others} />}
    </Part>
  );
}
