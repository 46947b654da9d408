import { fireEvent, render, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import DiffLines from "./DiffLines";
import MarkdownBody from "./MarkdownBody";
import { VisibleText } from "./VisibleText";

test.each([
  ["rm \u202egnp.x", "rm \\u{202E}gnp.x"],
  ["a\u200b\u00a0b", "a\\u{200B}\\u{00A0}b"],
  ["ok\r\x1b[2Kbad", "ok\\r\\e[2Kbad"],
  ["a\u{e0041}\u3164", "a\\u{E0041}\\u{3164}"],
  ["a\nb", "a↵\nb"],
  ["échø 日本語 🙂", "échø 日本語 🙂"],
])("nothing hides in %j", (text, shown) => {
  expect(render(<VisibleText text={text} />).container.textContent).toBe(shown);
});

test("a diff shows hidden characters too", () => {
  const { container } = render(<DiffLines before={"a\nb"} after={"a\nb\u202e"} />);
  expect(container.textContent).toBe(" a-b+b\\u{202E}");
});

test("Markdown loads nothing and runs nothing", () => {
  const text =
    "<img src=x onerror=alert(1)>\n\n![pic](https://example.com/a.png) [bad](javascript:alert(1)) [f](file:///x)";
  const { container } = render(<MarkdownBody text={text} />);
  expect(container.querySelector("img")).toBeNull();
  expect(container.textContent).toContain("<img src=x onerror=alert(1)>");
  expect(screen.getAllByRole("link").map((link) => link.href)).toEqual(["https://example.com/a.png"]);
});

test.each([
  ["nested", "  - [x] nested", "  - [ ] nested"],
  ["quoted", "> 1. [ ] quoted", "> 1. [x] quoted"],
  ["same", "* [ ] same", "* [x] same"],
])("ticking %s changes that box alone", (name, before, after) => {
  const text = "```\r\n- [ ] same\r\n```\r\n🙂\r\n\r\n* [ ] same\r\n  - [x] nested\r\n\r\n> 1. [ ] quoted\r\n";
  const onChange = vi.fn();
  render(<MarkdownBody text={text} onChange={onChange} />);
  fireEvent.click(screen.getByRole("checkbox", { name }));
  expect(onChange).toHaveBeenCalledWith(text.replace(before, after));
});
