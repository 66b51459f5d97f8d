import { Shield, ShieldAlert, ShieldCheck, ShieldOff, ShieldQuestionMark } from 'lucide-react';

export const CHECK_EVENTS = {
  'gate-on': { Icon: Shield, ink: 'text-muted', title: 'Gate turned on' },
  'gate-off': { Icon: ShieldOff, ink: 'text-attention', title: 'Gate turned off' },
  'gate-stopped': { Icon: ShieldAlert, ink: 'text-attention', title: 'Gate stopped' },
  'gate-cleared': { Icon: Shield, ink: 'text-muted', title: 'Gate started again' },
  trusted: { Icon: ShieldCheck, ink: 'text-muted', title: 'Commands trusted' },
  'trust-lost': { Icon: ShieldQuestionMark, ink: 'text-attention', title: 'Trust lost' },
};
