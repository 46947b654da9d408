import { Command } from "lucide-react";
import { useState } from "react";
import { isDialogOpen, useHotkey } from "@/lib/hotkeys";
import { openPalette, palette } from "@/lib/palette";
import { useStore } from "@/lib/store";
import { IconButton, Slot } from "@/ui";
import { Help } from "./Help";
import { Palette } from "./Palette";

// The palette is not lazy: letters typed while it loaded would act on the board.
export default function PaletteOverlay() {
  const request = useStore(palette);
  const [helping, setHelping] = useState(false);
  const toggle = () => (request ? palette.set(undefined) : isDialogOpen() || openPalette());
  useHotkey("mod+k", toggle, { label: "Command palette", group: "Getting around", whileTyping: true, inDialog: true });
  useHotkey("?", () => setHelping(true), { label: "Keyboard shortcuts", group: "App" });
  return (
    <>
      <Slot name="search">
        <IconButton icon={Command} label="Command palette" keys="mod+k" className="order-last" onClick={toggle} />
      </Slot>
      {request && <Palette {...request} />}
      {helping && <Help onClose={() => setHelping(false)} />}
    </>
  );
}
