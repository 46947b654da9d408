import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { Checkbox } from "@/ui";
import { type Bound, TextField } from "./controls";

function Process(bound: Bound) {
  return (
    <>
      <TextField {...bound} field="cwd" label="Working directory" placeholder="The project's root" />
      <TextField {...bound} field="envFile" label="Env file" placeholder="None" />
      <TextField {...bound} field="forwardEnv" label="Variables to pass on" hint="Names, separated by commas." />
      <TextField {...bound} field="unsetEnv" label="Variables to unset" />
    </>
  );
}

function Remote(bound: Bound) {
  return (
    <>
      <TextField
        {...bound}
        field="headersHelper"
        label="Headers helper"
        hint="A command that prints headers as JSON."
      />
      <TextField {...bound} field="envFile" label="Env file" placeholder="None" />
      <TextField {...bound} field="clientId" label="OAuth client ID" hint="Only if the server registers no clients." />
      <TextField {...bound} field="clientSecret" label="OAuth client secret" />
      <TextField {...bound} field="scopes" label="OAuth scopes" />
      <TextField {...bound} field="callbackPort" label="OAuth callback port" placeholder="Any free port" />
    </>
  );
}

export function MoreOptions(bound: Bound) {
  const { form, errors, change } = bound;
  const [open, setOpen] = useState(false);
  const faulty = !!(errors.timeout || errors.startupTimeout || errors.callbackPort || errors.clientId);
  if (faulty && !open) setOpen(true);
  return (
    <div className="flex flex-col gap-3">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="group flex items-center gap-1.5 self-start rounded font-medium text-muted text-sm hover:text-fg"
      >
        <ChevronRight className="transition-transform group-aria-expanded:rotate-90" />
        More options
      </button>
      {open && (
        <div className="grid grid-cols-2 gap-3">
          {form.transport === "stdio" ? <Process {...bound} /> : <Remote {...bound} />}
          <TextField {...bound} field="startupTimeout" label="Seconds to connect" placeholder="Default" />
          <TextField {...bound} field="timeout" label="Seconds for a tool call" placeholder="Default" />
          <TextField
            {...bound}
            field="disallowedTools"
            label="Tools to hide"
            hint="Names, separated by commas. Nobody can call them."
            className="col-span-2"
          />
          <Checkbox
            label="Offer only the tools that I name"
            className="col-span-2"
            checked={form.onlyAllowed}
            onChange={(onlyAllowed) => change({ onlyAllowed })}
          />
          {form.onlyAllowed && (
            <TextField
              {...bound}
              field="allowedTools"
              label="Tools to offer"
              placeholder="None"
              className="col-span-2"
            />
          )}
        </div>
      )}
    </div>
  );
}
