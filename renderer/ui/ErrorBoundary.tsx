import { CircleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Button } from './Button';
import { EmptyState } from './EmptyState';

export class ErrorBoundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError = (error: Error) => ({ error });

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <EmptyState
        icon={CircleAlert}
        title="This view could not be drawn"
        actions={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        Your agents keep running, and reloading loses nothing. {this.state.error.message}
      </EmptyState>
    );
  }
}
