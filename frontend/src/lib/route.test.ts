import { expect, test } from "vitest";
import { formatRoute, getRoute, navigate, parseRoute } from "./route";

test("any folder name survives the address", () => {
  const route = { screen: "board", project: "/home/a b/ü?&#=+%20", card: "T-1" };
  expect(parseRoute(formatRoute(route))).toEqual(route);
});

test("a selection stays on its screen and in its project", () => {
  navigate({ screen: "board", project: "/a", card: "1" });
  navigate({ run: "r" });
  expect(getRoute()).toEqual({ screen: "board", project: "/a", card: "1", run: "r" });
  navigate({ project: "/b" });
  expect(getRoute()).toEqual({ screen: "board", project: "/b" });
});
