// Prints whether Ajv, in strict mode, finds each vector on stdin valid.
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";
import Ajv from "ajv/dist/2020.js";

const load = createRequire(import.meta.url);
const ajv = new Ajv({ strict: true });
const check = ({ schema, value }) =>
  ajv.validate(load(`acp-contract/schema/${schema}.schema.json`), value);
console.log(JSON.stringify((await json(process.stdin)).map(check)));
