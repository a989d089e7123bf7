import type { Command } from 'commander';
import { program } from '../bin/program';

function sections(command: Command, parents: string[]): string[] {
  const path = [...parents, command.name()];
  if (command.commands.length > 0) return command.commands.flatMap((each) => sections(each, path));
  const help = command.configureHelp({ helpWidth: 110 }).helpInformation();
  return [`## ${path.slice(1).join(' ')}`, `\`\`\`\n${help}\`\`\``];
}

export function commandReference(): string {
  return [
    '# Command reference',
    "`npm run docs` writes this page from each command's `--help`. Questions and progress go to standard error, and any failure exits 1.",
    ...sections(program, []),
  ].join('\n\n');
}
