import { CircleAlert, Info, TriangleAlert } from 'lucide-react';

/** Each tone has its own icon, so that colour never carries the meaning alone. */
export const TONES = {
  info: { Icon: Info, ink: 'text-muted', surface: 'bg-panel', role: 'status' },
  attention: { Icon: TriangleAlert, ink: 'text-attention', surface: 'bg-attention/9', role: 'status' },
  error: { Icon: CircleAlert, ink: 'text-removed', surface: 'bg-removed/9', role: 'alert' },
};

export type Tone = keyof typeof TONES;
