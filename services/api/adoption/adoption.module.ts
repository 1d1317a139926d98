import { Module } from '@nestjs/common';
import { AdoptionController } from './adoption.controller.js';
import { AdoptionGatherer } from './gatherer.js';

@Module({ controllers: [AdoptionController], providers: [AdoptionGatherer] })
export class AdoptionModule {}
