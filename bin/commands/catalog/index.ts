import { Command } from 'commander';
import { confirmCommand } from './confirm';
import { previewCommand } from './preview';
import { pushCommand } from './push';
import { recountCommand } from './recount';
import { statusCommand } from './status';
import { syncCommand } from './sync';

export const catalogCommand = new Command('catalog')
  .description("Preview, load and check a merchant's products.")
  .addCommand(previewCommand())
  .addCommand(pushCommand())
  .addCommand(syncCommand())
  .addCommand(statusCommand())
  .addCommand(confirmCommand())
  .addCommand(recountCommand());
