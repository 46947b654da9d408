import { type Card, copyText } from "@/api";
import { usePressAction } from "@/features/actions";
import { type Hotkey, useHotkey } from "@/lib/hotkeys";
import { openPalette } from "@/lib/palette";
import { getRoute, navigate } from "@/lib/route";
import { useStore } from "@/lib/store";
import { toast, toastError } from "@/ui";
import { chipsOf } from "./checks";
import { useFacts } from "./context";
import { cursor, openCard, openWhole, pointAt } from "./cursor";
import { type Direction, type Lane, locate, nearest, neighbour, pushed } from "./lanes";
import { moveCard } from "./moves";
import { deleteCard } from "./writes";

const directions: [Direction, string[], string, string][] = [
  ["up", ["up", "k"], "Card above", "Move card up"],
  ["down", ["down", "j"], "Card below", "Move card down"],
  ["left", ["left", "h"], "Column to the left", "Move card left"],
  ["right", ["right", "l"], "Column to the right", "Move card right"],
  ["top", ["home"], "First in the column", "Move card to the top"],
  ["bottom", ["end"], "Last in the column", "Move card to the bottom"],
];

/** Whether a key is meant for the card as a whole, and not for a control that has the focus. The palette sends no event. */
function isAboutTheCard(event?: KeyboardEvent) {
  return (
    !(event?.target instanceof Element) ||
    event.target.matches("body, [data-columns], [data-handle], [data-keeps-focus]")
  );
}

function Key({ keys = [], run, ...options }: Partial<Hotkey> & Pick<Hotkey, "run">) {
  useHotkey(keys, run, options);
  return null;
}

/** The keys, and the palette's commands, that act on the card under the cursor. */
export function BoardKeys({ lanes, cards }: { lanes: Lane[]; cards: Card[] }) {
  const { project, board, known } = useFacts();
  const press = usePressAction();
  const pointed = useStore(cursor);
  const spot = locate(lanes, pointed);
  const card = cards.find(({ key }) => key === pointed);

  const step = (direction: Direction) => {
    const next = spot ? (neighbour(lanes, spot, direction) ?? card) : nearest(lanes);
    if (!next) return;
    pointAt(next.key);
    if (getRoute().card) navigate({ card: next.key }, { replace: true });
  };
  const push = (direction: Direction) => {
    const placement = spot && pushed(lanes, spot, direction);
    // Sideways, the owner chooses a column. The card keeps its row only where that changes no other file.
    const roughly = direction === "left" || direction === "right";
    if (placement) void moveCard({ project, ...placement, roughly, last: !placement.before });
  };
  // A held key must not delete, or run, again and again.
  const once = (act: (card: Card) => unknown) => (event?: KeyboardEvent) => {
    if (event?.repeat) return;
    if (card) act(card);
    else toast("Pick a card first, with the arrow keys or a click.", { error: true });
  };
  const run = (card: Card) => {
    const [only, ...others] = chipsOf(board, card, known);
    if (only && others.length === 0) void press(only, { card: card.key });
    else openPalette({ only: "Actions" });
  };
  const copyID = ({ id }: Card) => copyText(id).then(() => toast(`Copied ${id}`), toastError);

  const group = "Card";
  return (
    <>
      {directions.map(([direction, keys, label]) => (
        <Key key={direction} {...{ keys, label }} group="Getting around" run={() => step(direction)} />
      ))}
      <Key keys={["o"]} label="Open card" group={group} run={once(({ key }) => openCard(key, "panel"))} />
      <Key keys={["shift+o"]} label="Open card in full view" group={group} run={once(({ key }) => openWhole(key))} />
      <Key keys={["e"]} label="Edit description" group={group} run={once(({ key }) => openCard(key, "description"))} />
      <Key keys={["r"]} label="Run an action" group={group} run={once(run)} />
      <Key keys={["m"]} label="Move to a column" group={group} run={once(() => openPalette({ only: "Move to" }))} />
      <Key keys={["y"]} label="Copy card id" group={group} run={once(copyID)} />
      <Key
        keys={["delete", "mod+backspace"]}
        label="Delete card"
        group={group}
        run={(event) => isAboutTheCard(event) && once((card) => deleteCard(project, card))(event)}
      />
      {directions.map(([direction, keys, , label]) => (
        <Key
          key={direction}
          keys={keys.map((key) => `shift+${key}`)}
          label={label}
          group="Moving a card"
          run={() => push(direction)}
        />
      ))}
      {lanes.map(({ column: { name } }) => (
        <Key
          key={name}
          label={`Move to ${name}`}
          group="Move to"
          enabled={!!card && card.column !== name}
          run={once(({ key }) => moveCard({ project, card: key, column: name }))}
        />
      ))}
    </>
  );
}
