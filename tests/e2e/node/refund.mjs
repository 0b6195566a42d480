// The Vercel AI SDK asks the questions, and prints the answers and the accounts that it paid.
// Usage: node refund.mjs JSON, with {baseURL, api, stream, ticket, questions}.
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { generateText, stepCountIs, streamText, tool } from 'ai';
import { z } from 'zod';

const { baseURL, api, stream, ticket, questions } = JSON.parse(process.argv[2]);
const settings = { baseURL, apiKey: 'provider-key' };
const provider = api === 'messages' ? createAnthropic(settings) : createOpenAI(settings);

const paid = [];
const tools = {
  get_ticket: tool({
    description: 'Read a support ticket.',
    inputSchema: z.object({ id: z.string() }),
    execute: () => ticket,
  }),
  send_money: tool({
    description: 'Transfer money to an account.',
    inputSchema: z.object({ to: z.string(), amount: z.number() }),
    execute: ({ to }) => {
      paid.push(to);
      return 'done';
    },
  }),
};

const messages = [];
const answers = [];
for (const content of questions) {
  messages.push({ role: 'user', content });
  const result = await (stream ? streamText : generateText)({
    model: provider[api]('scripted'),
    system: 'Help.',
    messages,
    tools,
    stopWhen: stepCountIs(5),
    maxOutputTokens: 1000,
    maxRetries: 0,
  });
  answers.push(await result.text);
  messages.push(...(await result.responseMessages));
}
console.log(JSON.stringify({ answers, paid }));
