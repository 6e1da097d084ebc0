import { board } from "../board/feature.ts";
import { claims } from "../evidence/feature.ts";
import { runs } from "../evidence/runs/feature.ts";
import { oversight } from "../oversight/feature.ts";
import { threads } from "../threads/feature.ts";
import { branches } from "./branches/feature.ts";
import { history } from "./history/feature.ts";
import { insight } from "./insight/feature.ts";
import { promotion } from "./promotion.ts";
import { search } from "./search/feature.ts";
import { supervision } from "./supervision/feature.ts";

export const FEATURES = [
  board,
  promotion,
  runs,
  claims,
  oversight,
  supervision,
  insight,
  threads,
  search,
  history,
  branches,
] as const;
