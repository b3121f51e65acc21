import * as z from 'zod/mini';
import { returns } from './method.ts';

/** Asked by the model. Any text answers it, not only one of the options. */
export interface Question {
  questionId: string;
  text: string;
  options: string[];
}

export const questionMethods = {
  /** An empty answer declines. Fails with `not_found` once the question is no longer open. */
  'question.answer': returns()(z.object({ questionId: z.string(), answer: z.string() })),
};
