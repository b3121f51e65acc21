import * as z from 'zod/mini';
import type { StoredAgentPayloads } from './agents.ts';
import { returns } from './method.ts';

export interface TeamTask {
  taskId: string;
  title: string;
  status: StoredAgentPayloads['team.task.update']['status'];
  /** The worker, from 1. */
  agentN: number | null;
  retries: number;
  branch: string | null;
  dependsOn: string[];
  /** The worker's summary, or why the task failed. */
  note: string;
  /** Of the latest conflict, if there was one. */
  conflictHunks: string;
  conflictSummary: string;
}

/** One run of `/team <n> <task>`. */
export interface TeamRun {
  teamId: string;
  state: 'running' | 'done' | 'failed' | 'interrupted';
  task: string;
  workdir: string;
  workers: number;
  /** The workers' folders that are in use, or were kept. */
  worktrees: string[];
  tasks: TeamTask[];
}

export const teamRunMethods = {
  /** Without `teamId`, the project's latest run, or null if it has had none. */
  'team.status': returns<TeamRun | null>()(z.object({ workdir: z.string(), teamId: z.optional(z.string()) })),
};
