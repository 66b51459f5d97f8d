import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from '../../ui/Button';
import { copyText } from '../../ui/clipboard';

export function InstallCommand({ command }: { command: string }) {
  const [copied, setCopied] = useState(false);
  return (
    <span className="flex min-w-0 items-center justify-between gap-1.5">
      <code className="text-sm select-all wrap-anywhere">{command}</code>
      <IconButton
        icon={copied ? Check : Copy}
        label={copied ? 'Copied' : 'Copy command'}
        onClick={() => void copyText(command).then(setCopied)}
        onBlur={() => setCopied(false)}
      />
    </span>
  );
}
