"""What the scripts drivers/benchmark_*.py run."""
