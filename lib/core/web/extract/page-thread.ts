import { parentPort, workerData } from 'node:worker_threads';
import { htmlToMarkdown } from './markdown.ts';

parentPort?.postMessage(htmlToMarkdown(workerData));
