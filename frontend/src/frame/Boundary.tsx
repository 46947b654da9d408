import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button, EmptyState, toast } from "@/ui";

const reload = () => location.reload();

/** Keeps a fault in one feature from taking down the rest, above all the approval dialog. */
export class Boundary extends Component<{ quiet?: boolean; children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  componentDidCatch(error: Error) {
    if (!this.props.quiet) return;
    toast(`A part of the page failed: ${error.message}`, { error: true, action: { label: "Reload", run: reload } });
  }

  render() {
    if (!this.state.error) return this.props.children;
    if (this.props.quiet) return null;
    return (
      <EmptyState icon={CircleAlert} title="This screen failed" actions={<Button onClick={reload}>Reload</Button>}>
        {this.state.error.message}
      </EmptyState>
    );
  }
}
