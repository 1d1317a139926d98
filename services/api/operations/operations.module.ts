import { Module } from '@nestjs/common';
import { BackupController } from './backup.controller.js';
import { ParkedController } from './parked.controller.js';
import { PipelineMetrics } from './pipeline-metrics.js';
import { StatusController } from './status.controller.js';

@Module({ controllers: [StatusController, ParkedController, BackupController, PipelineMetrics] })
export class OperationsModule {}
