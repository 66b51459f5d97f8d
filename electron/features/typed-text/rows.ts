import type { TypedText } from '../../../shared/typed-text';
import { defineTable } from '../../db';

export interface TypedTextRow extends TypedText {
  changedAt: number;
}

export const typedTextsTable = defineTable<TypedTextRow>('typedTexts', {});
