"""What long jobs run on: worker processes, Ray, signals and files that survive a stop."""
