"""From numbers to the terms that people use, and back."""
