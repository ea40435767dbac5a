"""What the validation scripts share. It needs only the standard library."""
