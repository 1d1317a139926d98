import { Module } from '@nestjs/common';
import { PagesController } from './pages.controller.js';
import { WatchedController } from './watched.controller.js';

@Module({ controllers: [PagesController, WatchedController] })
export class WebModule {}
