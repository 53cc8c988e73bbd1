import { gateway } from "../app/session";
import type {
  AuditRecord,
  Comparison,
  ModelPrice,
  Prices,
  RecordedCall,
  Replay,
  RunActivity,
  RunSummary,
  TraceExport,
  TraceStats,
  UsageReport,
} from "../gateway/protocol.gen";

const ofRun = (run: string) => `/api/activity/runs/${encodeURIComponent(run)}`;

export const activity = {
  runs: (limit: number) => gateway.call<RunSummary[]>("GET", `/api/activity/runs?limit=${limit}`),
  run: (run: string) => gateway.call<RunActivity>("GET", ofRun(run)),
  request: (call: number) => gateway.call<RecordedCall>("GET", `/api/activity/calls/${call}`),
  replay: (run: string) => gateway.call<Replay>("GET", `${ofRun(run)}/replay`),
  compare: (run: string, provider: string) => gateway.call<Comparison>("POST", `${ofRun(run)}/compare`, { provider }),
  audit: (q: string, limit: number) =>
    gateway.call<AuditRecord[]>("GET", `/api/activity/audit?${new URLSearchParams({ q, limit: String(limit) })}`),
  usage: (days: number) => gateway.call<UsageReport>("GET", `/api/activity/usage?days=${days}`),
  prices: () => gateway.call<Prices>("GET", "/api/prices"),
  setPrice: (price: ModelPrice) => gateway.call<object>("POST", "/api/prices", price),
  unsetPrice: (model: string) => gateway.call<object>("DELETE", `/api/prices?${new URLSearchParams({ model })}`),
  updatePrices: () => gateway.call<object>("POST", "/api/prices/update"),
  traces: () => gateway.call<TraceStats>("GET", "/api/traces"),
  exportTraces: () => gateway.call<TraceExport>("GET", "/api/traces/export"),
  saveTraces: (path: string) => gateway.call<object>("POST", "/api/traces/export", { path }),
};

/** The most that the gateway lists at once. */
export const mostListed = 1000;
