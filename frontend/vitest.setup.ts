import { cleanup } from "@testing-library/react";
import { afterEach, beforeEach, expect, vi } from "vitest";

beforeEach(() => {
  vi.spyOn(console, "error").mockClear();
});

afterEach(() => {
  cleanup();
  expect(console.error).not.toHaveBeenCalled();
});
