import { expect, test } from "vitest";
import { parseExact, stringifyExact } from "./exactJson";
import { fillForm } from "./fillForm";
import { argumentsOf, fieldsOf } from "./schema";

const fields = fieldsOf(
  parseExact(`{"properties": {
    "text": {"type": "string"},
    "id": {"type": "integer", "minimum": 1.0},
    "shard": {"enum": [9007199254740992, 9007199254740993]},
    "on": {"type": "boolean"},
    "tags": {"type": "array", "items": {"type": "string"}},
    "any": {},
    "range": {"properties": {"from": {"type": "number"}}},
    "items": {"type": "array", "items": {"properties": {"size": {"type": "number"}}}}
  }}`),
);

test.each([
  '{"text":" two\\nlines ","id":9007199254740993,"shard":9007199254740993,"on":false}',
  '{"tags":["a b","c"],"any":{"n":[18446744073709551615,null]}}',
  '{"range":{"from":0.1234567890123456789},"items":[{"size":1},{},{"size":3}]}',
])("the form gives back %s", (json) => {
  const { typed, unfit } = fillForm(fields, parseExact(json));
  const { values, errors } = argumentsOf(fields, typed);
  expect([stringifyExact(values), unfit, errors]).toEqual([json, [], {}]);
});

test.each([
  ['{"other":1,"text":"kept"}', ["other"]],
  ['{"text":"","id":"7","on":null}', ["text", "id", "on"]],
  ['{"tags":["a\\nb"],"range":{},"items":[]}', ["tags", "range", "items"]],
  ['{"range":9007199254740993,"items":[{"size":1},{"colour":"red"}]}', ["range", "items[1].colour"]],
])("%s does not fit at %j", (json, unfit) => {
  expect(fillForm(fields, parseExact(json)).unfit).toEqual(unfit);
});
