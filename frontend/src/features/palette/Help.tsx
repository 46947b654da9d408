import { useHotkeyList } from "@/lib/hotkeys";
import { Dialog, Kbd } from "@/ui";

const leading = ["Getting around", "Board", "Card", "Moving a card"];

/** Every key that works on this screen. */
export function Help({ onClose }: { onClose: () => void }) {
  const hotkeys = useHotkeyList().filter(({ keys }) => keys.length > 0);
  const present = hotkeys.map(({ group = "App" }) => group);
  const groups = [...new Set([...leading.filter((group) => present.includes(group)), ...present])];
  return (
    <Dialog size="xl" title="Keyboard shortcuts" focus="dialog" onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: in a small window the list scrolls, also by keyboard */}
      <div tabIndex={0} className="columns-[240px] gap-8">
        {groups.map((name) => (
          <section key={name} aria-label={name} className="break-inside-avoid pb-4">
            <h3 className="mb-1 font-medium text-faint text-sm">{name}</h3>
            <dl>
              {hotkeys
                .filter(({ group = "App" }) => group === name)
                .map(({ label, keys }) => (
                  <div key={`${label} ${keys}`} className="flex h-6 items-center gap-2">
                    <dt className="flex-1 truncate">{label}</dt>
                    <dd className="flex items-center gap-2 text-muted">
                      {keys.map((chord) => (
                        <Kbd key={chord} keys={chord} />
                      ))}
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
