import { Check, CircleAlert, TriangleAlert } from "lucide-react";
import { useOpMutation } from "@/api";
import { Row, Rows } from "@/features/settings";
import { useProject } from "@/lib/project";
import { Button, ErrorNote, ProblemList, Section, StateLabel } from "@/ui";

const outcomes = {
  ok: { icon: Check, tone: "ok", children: "Fine" },
  warning: { icon: TriangleAlert, tone: "neutral", children: "Warning" },
  failed: { icon: CircleAlert, tone: "danger", children: "Failed" },
} as const;

/** Runs only when asked, because the keychain may answer with its unlock dialog. */
export function Checkup() {
  const project = useProject();
  const { data, error, isPending, mutate } = useOpMutation("connect.doctor", { quiet: true });
  return (
    <Section
      title="Check-up"
      description="The port, the keychain, the login shell, this project's files and each gated shell."
      actions={
        <Button busy={isPending} onClick={() => mutate({ project })}>
          Run the checks
        </Button>
      }
    >
      <ErrorNote error={error} />
      {data && (
        <>
          <Rows>
            {data.checks.map(({ name, health, detail }) => (
              <Row key={name} title={name} hint={detail}>
                <StateLabel {...outcomes[health]} />
              </Row>
            ))}
          </Rows>
          <ProblemList problems={data.problems} />
        </>
      )}
    </Section>
  );
}
