import { useState } from "react";
import { refresh, useOpMutation } from "@/api";
import { Button, Field, Input, toast } from "@/ui";

export function AddressForm({ address }: { address: string }) {
  const [typed, setTyped] = useState<string>();
  const listen = useOpMutation("app.listen", {
    quiet: true,
    onSuccess({ url }) {
      setTyped(undefined);
      refresh("app.status");
      toast(`The exec server now listens on ${url}.`);
    },
  });
  const value = typed ?? address;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        listen.mutate({ address: value.trim().replace(/^:?(\d+)$/, "127.0.0.1:$1") });
      }}
    >
      <Field
        label="Address"
        hint="A loopback address and port. Agents that were set up for another one need connecting again."
        error={listen.error?.message}
      >
        <div className="flex gap-2">
          <Input mono required className="w-56" value={value} onChange={(event) => setTyped(event.target.value)} />
          <Button type="submit" busy={listen.isPending}>
            Listen here
          </Button>
        </div>
      </Field>
    </form>
  );
}
