"""What the scripts drivers/validate_*.py run."""
