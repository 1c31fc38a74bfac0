"""The command: arguments in, one library call, results out."""
